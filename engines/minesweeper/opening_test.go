package minesweeper

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/grid"
	pb "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
)

func opened(config *pb.Config, cell string) *pb.Config {
	config.Opening = &cell
	return config
}

func TestOpeningGivesTheBoardOfThatFirstUncover(t *testing.T) {
	for _, noGuess := range []bool{false, true} {
		got := start(t, &pb.Config{Mode: pb.Config_EXPERT, NoGuess: noGuess, Opening: new(" d 4")}, "seed")
		want, _, err := start(t, &pb.Config{Mode: pb.Config_EXPERT, NoGuess: noGuess}, "seed").Act(1, action("uncover D4"))
		if err != nil {
			t.Fatal(err)
		}
		if view := got.View(1).(*pb.View); view.State != pb.View_PLAYING || view.UncoverActions != 0 {
			t.Errorf("noGuess %v: the first view is %v", noGuess, view)
		}
		if a, b := got.CallOff().View(1).(*pb.View).Rows, want.CallOff().View(1).(*pb.View).Rows; !slices.Equal(a, b) {
			t.Errorf("noGuess %v: the opening gives %v, and the uncover %v", noGuess, a, b)
		}
	}
}

func TestOpeningLeavesAMoveOrIsRefused(t *testing.T) {
	for _, g := range []grid.Grid{{Columns: 1, Rows: 10}, {Columns: 5, Rows: 2}, {Columns: 3, Rows: 4}, {Columns: 4, Rows: 4}, {Columns: 5, Rows: 5}} {
		for mines := 1; mines <= g.Cells()-firstOpening; mines++ {
			for cell := range grid.Cell(g.Cells()) {
				config := opened(custom(g.Columns, g.Rows, mines), g.Address(cell))
				if mines+1+len(slices.Collect(g.Neighbours(cell))) < g.Cells() {
					start(t, config, fmt.Sprint(config)) // fails unless the seat is to act
				} else if _, err := Game.Configure(config, engines.Table{}); err == nil {
					t.Errorf("{%v} is accepted, though its only board is won", config)
				}
			}
		}
	}
	start(t, opened(custom(maxSide, maxSide, 1), "A1"), "nearly every board is won")
}

func TestOpeningMustBeOnTheBoard(t *testing.T) {
	for _, cell := range []string{"J1", "A0", "middle", " "} {
		_, err := Game.Configure(&pb.Config{Opening: &cell}, engines.Table{})
		if refusal, ok := errors.AsType[*engines.Refusal](err); !ok || refusal.Field != "opening" {
			t.Errorf("%q: got %v, want a refusal of opening", cell, err)
		}
	}
}

func TestOnlyAnOpeningRaisesTheRulesVersion(t *testing.T) {
	plain, with := setUp(t, &pb.Config{NoGuess: true}, "").Config, setUp(t, &pb.Config{Opening: new("c3")}, "").Config
	if a, b := Game.RulesVersion(plain), Game.RulesVersion(with); a != 1 || b != 2 || with.(*pb.Config).GetOpening() != "C3" {
		t.Errorf("{%v} has version %d, and {%v} version %d", plain, a, with, b)
	}
}

// REST shows default values, and a client of version 1 may refuse a field that it does not know.
func TestConfigWithoutAnOpeningDoesNotShowTheField(t *testing.T) {
	for _, config := range []*pb.Config{{}, {Opening: new("")}} {
		text := protojson.MarshalOptions{EmitDefaultValues: true}.Format(setUp(t, config, "").Config)
		if strings.Contains(text, "opening") {
			t.Errorf("{%v} is filled in as %s", config, text)
		}
	}
}
