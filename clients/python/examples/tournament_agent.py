"""Play every Connect Four game that the player of PARLOR_TOKEN is invited to."""

import random

import parlor


def choose(session: parlor.Session) -> parlor.Move:
    return str(random.choice(session.view.connect_four.open_columns))


parlor.Client().run_agent(choose, game="connect_four")
