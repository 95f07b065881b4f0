-- +goose Up

-- A replica of format 1 would write past the feed and the tags. It knows this table
-- only by its old name, so all of its calls fail from here on.
ALTER TABLE parlor_sessions RENAME TO parlor_records;

-- A record's change is the id of the transaction that last committed it, plus the
-- shift of the epoch then. Only a record in the feed has a new one with each move.
-- Neither column rewrites the table, and listed sessions enter the feed at 0.
ALTER TABLE parlor_records
    ADD COLUMN change bigint NOT NULL DEFAULT 0,
    ADD COLUMN tags   text[] COLLATE "C";

CREATE INDEX parlor_records_feed ON parlor_records (change, serial) WHERE listed OR tags IS NOT NULL;

CREATE TABLE parlor_tags (
    create_time timestamptz NOT NULL,
    status      smallint NOT NULL,
    tag         text COLLATE "C" NOT NULL,
    id          text COLLATE "C" NOT NULL,
    PRIMARY KEY (tag, status, create_time, id)
);

-- +goose StatementBegin
CREATE FUNCTION parlor_index_tags() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF OLD.tags IS NOT NULL THEN
        FOR i IN 1 .. cardinality(OLD.tags) LOOP
            DELETE FROM parlor_tags WHERE (tag, status, create_time, id) = (OLD.tags[i], OLD.status, OLD.create_time, OLD.id);
        END LOOP;
    END IF;
    INSERT INTO parlor_tags SELECT NEW.create_time, NEW.status, unnest(NEW.tags), NEW.id;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER tags_added AFTER INSERT ON parlor_records FOR EACH ROW
    WHEN (NEW.tags IS NOT NULL) EXECUTE FUNCTION parlor_index_tags();
CREATE TRIGGER tags_changed AFTER UPDATE OF tags, status ON parlor_records FOR EACH ROW
    WHEN (NEW.tags IS DISTINCT FROM OLD.tags OR NEW.tags IS NOT NULL AND NEW.status <> OLD.status)
    EXECUTE FUNCTION parlor_index_tags();
CREATE TRIGGER tags_removed AFTER DELETE ON parlor_records FOR EACH ROW
    WHEN (OLD.tags IS NOT NULL) EXECUTE FUNCTION parlor_index_tags();

-- Transaction ids can go back, or be another cluster's, after a restore or a promotion.
-- None of these can happen without a new server process or a new table, so either
-- begins an epoch, whose shift puts its changes after all earlier ones.
CREATE TABLE parlor_epochs (
    number       bigint PRIMARY KEY,
    -- Random, to tell apart the epochs that two copies of a database go on to.
    token        bigint NOT NULL UNIQUE,
    shift        bigint NOT NULL,
    -- The newest change that the next epoch found; null for the current one.
    last_change  bigint,
    server_start timestamptz NOT NULL,
    location     text NOT NULL
);

-- parlor_shift returns the current epoch's shift, and begins an epoch if one is due.
-- +goose StatementBegin
CREATE FUNCTION parlor_shift() RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    here   text := current_database() || ' ' || 'parlor_epochs'::regclass::oid;
    newest parlor_epochs;
BEGIN
    LOOP
        SELECT * INTO newest FROM parlor_epochs ORDER BY number DESC LIMIT 1;
        IF newest.server_start = pg_postmaster_start_time() AND newest.location = here THEN
            RETURN newest.shift;
        END IF;
        INSERT INTO parlor_epochs
        SELECT next, uuid_hash_extended(gen_random_uuid(), 0),
            (next << 40) - pg_snapshot_xmin(pg_current_snapshot())::text::bigint, NULL, pg_postmaster_start_time(), here
        FROM coalesce(newest.number + 1, 1) next
        ON CONFLICT DO NOTHING;
        IF FOUND THEN
            UPDATE parlor_epochs SET last_change = coalesce((
                SELECT change FROM parlor_records WHERE listed OR tags IS NOT NULL ORDER BY change DESC LIMIT 1), 0)
            WHERE number = newest.number;
        END IF;
    END LOOP;
END $$;
-- +goose StatementEnd

CREATE TABLE parlor_values (
    name  text COLLATE "C" PRIMARY KEY,
    value bytea NOT NULL
);
