package faults

import (
	"math/rand/v2"
	"time"

	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

// nemesis injects the faults. Each fault is over when its method returns.
type nemesis struct {
	*deployment
	standby *pgtest.Server // nil on Pebble
	chance  *rand.Rand
	done    tally
	outages []outage
}

func newNemesis(d *deployment) *nemesis {
	n := &nemesis{deployment: d, chance: rand.New(rand.NewPCG(*seedFlag, 0)), done: make(tally)}
	if d.database != nil {
		n.standby = d.database.StartStandby()
	}
	return n
}

func (n *nemesis) outageSince(start time.Time) {
	n.outages = append(n.outages, outage{start, time.Now()})
}

const kills = "servers killed"

// round returns every fault that applies, in a random order.
func (n *nemesis) round() []func() {
	faults := []func(){n.kill, n.kill, n.kill, n.kill, n.cutClients, n.loseAnswers}
	if n.database != nil {
		faults = append(faults, n.freeze, n.loseDatabaseAnswers, n.cutOffReplica, n.restartDatabase, n.stopStandby)
	}
	n.chance.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	return faults
}

func (n *nemesis) upTo(most time.Duration) time.Duration {
	return time.Duration(n.chance.Int64N(int64(most)))
}

// linger lets a fault last a few ticks.
func (n *nemesis) linger() { time.Sleep(2*tick + n.upTo(4*tick)) }

// lingerLong lets a fault last up to a whole turn of the slowest clock.
func (n *nemesis) lingerLong() { time.Sleep(n.upTo(2 * time.Second)) }

func (n *nemesis) kill() {
	defer n.outageSince(time.Now())
	victims := n.servers
	if n.chance.IntN(4) > 0 {
		victims = []*server{pick(n.chance, n.servers...)}
	}
	n.killServers(victims...)
	n.linger()
	for _, s := range victims {
		s.start()
	}
	n.done[kills] += len(victims)
}

func (n *nemesis) cutClients() {
	s := pick(n.chance, n.servers...)
	s.grpc.cut()
	s.http.cut()
	n.done["cuts of clients' connections"]++
}

// loseAnswers has a server carry out calls whose callers never hear of it.
func (n *nemesis) loseAnswers() {
	s := pick(n.chance, n.servers...)
	n.muteAndCut(s.grpc, s.http)
	n.done["spells of lost answers to clients"]++
}

// loseDatabaseAnswers does the same to the replicas' commits, and loses notifications.
func (n *nemesis) loseDatabaseAnswers() {
	defer n.outageSince(time.Now())
	n.muteAndCut(n.links...)
	n.done["spells of lost answers from PostgreSQL"]++
}

func (n *nemesis) muteAndCut(proxies ...*proxy) {
	cut := mute(proxies...)
	n.linger()
	cut()
}

// cutOffReplica leaves a replica its clients, while only the other can reach the database.
func (n *nemesis) cutOffReplica() {
	defer n.outageSince(time.Now())
	reconnect := pick(n.chance, n.links...).disconnect()
	n.linger()
	reconnect()
	n.done["replicas cut off from PostgreSQL"]++
}

// stopStandby holds up every commit and read. The standby stays synchronous after every
// other time, so that the other faults strike both with and without one.
func (n *nemesis) stopStandby() {
	const stops = "stops of a synchronous standby"
	n.database.SetSynchronous(true)
	defer n.outageSince(time.Now())
	n.standby.Stop()
	n.lingerLong()
	n.standby.Restart()
	n.database.SetSynchronous(n.done[stops]%2 == 0)
	n.done[stops]++
}

// freeze suspends a replica, so that it resumes with stale sessions in memory.
func (n *nemesis) freeze() {
	defer n.outageSince(time.Now())
	thaw := pick(n.chance, n.servers...).process.freeze()
	pick(n.chance, n.linger, n.lingerLong)()
	thaw()
	n.done["replicas frozen"]++
}

// restartDatabase alternates between a crash and a clean stop.
func (n *nemesis) restartDatabase() {
	defer n.outageSince(time.Now())
	const crashes, stops = "crashes of PostgreSQL", "clean restarts of PostgreSQL"
	if n.done[crashes] == n.done[stops] {
		n.database.Crash()
		n.done[crashes]++
	} else {
		n.done[stops]++
	}
	n.database.Restart()
}
