-- A migration's number is the stored format that it leads to.

-- +goose Up

-- A move changes no indexed column unless it changes the status or the wake time,
-- and pages keep room for the new row, so most moves touch no index of this table.
CREATE TABLE parlor_sessions (
    -- Steps are filed under this number, not the id: those of running games then
    -- lie together at the end of their indexes, however many games are stored.
    serial      bigint GENERATED ALWAYS AS IDENTITY,
    version     bigint NOT NULL,
    create_time timestamptz NOT NULL,
    wake_time   timestamptz,
    status      smallint NOT NULL,
    listed      boolean NOT NULL,
    id          text COLLATE "C" PRIMARY KEY,
    game        text COLLATE "C" NOT NULL,
    data        bytea NOT NULL
) WITH (fillfactor = 70);

CREATE INDEX parlor_sessions_wake ON parlor_sessions (wake_time) WHERE wake_time IS NOT NULL;
CREATE INDEX parlor_sessions_list ON parlor_sessions (game, status, listed, create_time, id);

-- There is no foreign key, which would cost a query for each step.
CREATE TABLE parlor_steps (
    session     bigint NOT NULL,
    version     bigint NOT NULL,
    request_key bytea,
    data        bytea NOT NULL,
    PRIMARY KEY (session, version)
);

-- One expression rather than two columns, so that no plan can look for a request by
-- reading a session's whole log through the primary key.
CREATE UNIQUE INDEX parlor_steps_request ON parlor_steps ((int8send(session) || request_key))
    WHERE request_key IS NOT NULL;
