package engines

import "errors"

// ErrBusy is wrapped by the error of a call into a game that failed for lack of time or room
// on the machine, and not by a fault in the rules. The same call may succeed later.
var ErrBusy = errors.New("the machine is too busy to run the game")
