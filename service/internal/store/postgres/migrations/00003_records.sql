-- +goose Up

-- No table changes. Records of format 3 have fields and tags that an older Parlor does
-- not know, and this migration's number makes that Parlor refuse to start.

-- A replica of format 2 that is still running would finish sessions without those tags,
-- and standings would miss them. Each of its commits calls this function by its old name,
-- so they fail from here on. The lock waits for those that are under way.
LOCK TABLE parlor_records IN SHARE MODE;
ALTER FUNCTION parlor_shift RENAME TO parlor_epoch_shift;
