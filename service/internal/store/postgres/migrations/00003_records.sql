-- +goose Up

-- No table changes. Records of format 3 have fields and tags that an older Parlor does
-- not know, and this migration's number makes that Parlor refuse to start.
