package minesweeper

import pb "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"

// HintNeedsEarlier asks for no event, since the view has all that the seat knows.
func (rules) HintNeedsEarlier(*pb.Config, []*pb.Event) bool { return false }
