package standings

import (
	"regexp"

	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	"github.com/parlor-games/parlor/service/internal/base/player"
)

// anonymous matches names that the server has given to seats, and that tell nobody apart.
var anonymous = regexp.MustCompile(`^(Guest|Player \d+)$`)

// rowName is the newest name that an entrant has had. A name that a player chose comes before
// any default, so that one game without a name does not rename their record.
type rowName struct {
	text   string
	chosen bool
	// created is when the session that gave the name was created.
	created int64
}

// consider takes the name of a seat if it is the better one.
func (n *rowName) consider(seat *storagev1.Seat, created int64) {
	newer := n.text == "" || created > n.created
	if n.chosen && !newer {
		return
	}
	switch id := seat.PlayerId; {
	case id == "" || seat.Name != id && seat.Name != player.GuestName(id) && !anonymous.MatchString(seat.Name):
		*n = rowName{seat.Name, true, created}
	case n.chosen || !newer:
	case player.IsGuest(id):
		*n = rowName{player.GuestName(id), false, created}
	default:
		*n = rowName{seat.Name, false, created}
	}
}
