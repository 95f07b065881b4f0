package workers

import (
	"slices"
	"time"
)

// group is the jobs that have one share of a [Queue]. It has either children or tickets.
type group struct {
	name     string
	parent   *group
	children []*group  // oldest first
	tickets  []*ticket // those that wait, oldest first

	// waiting and running count its jobs, with those of its children.
	waiting, running int
	// excess is how far it is ahead of its share, or if negative behind. The unit is one
	// worker's time, multiplied by the number of groups that were sharing.
	excess time.Duration
	// resting keeps its jobs waiting for as long as it is ahead.
	resting bool
}

// ticket is a job's place in a queue.
type ticket struct {
	group *group
	// admitted is closed, and started is set, when the job gets a worker.
	admitted chan struct{}
	started  time.Time
}

// join adds a waiting job to the group at the given path below g.
func (g *group) join(path []string) *ticket {
	for _, name := range path {
		i := slices.IndexFunc(g.children, func(child *group) bool { return child.name == name })
		if i < 0 {
			i, g.children = len(g.children), append(g.children, &group{name: name, parent: g})
		}
		g = g.children[i]
	}
	t := &ticket{group: g, admitted: make(chan struct{})}
	g.tickets = append(g.tickets, t)
	g.count(+1, 0)
	return t
}

// count changes the numbers of jobs of g and of the groups around it.
func (g *group) count(waiting, running int) {
	for ; g != nil; g = g.parent {
		g.waiting += waiting
		g.running += running
	}
}

func (g *group) hasJobs() bool { return g.waiting+g.running > 0 }

// charge accounts for a time in which g had the given number of workers for its children to
// share. It forgets the children that have neither jobs nor an excess.
func (g *group) charge(elapsed time.Duration, workers int) {
	sharing := 0
	for _, child := range g.children {
		if child.hasJobs() {
			sharing++
		}
	}
	for _, child := range g.children {
		excess := child.excess + elapsed*time.Duration(child.running*sharing-workers)
		if child.waiting == 0 {
			excess = max(excess, min(child.excess, 0)) // a share that was not wanted cannot be saved up
		}
		child.excess = excess
		child.charge(elapsed, child.running)
	}
	g.children = slices.DeleteFunc(g.children, func(child *group) bool { return !child.hasJobs() && child.excess <= 0 })
}

// next returns the group below g whose job is to run next, or nil if all that wait are resting.
func (g *group) next() *group {
	if len(g.tickets) > 0 {
		return g
	}
	var first *group
	for _, child := range g.children {
		ready := child.waiting > 0 && (!child.resting || child.excess <= 0)
		if ready && (first == nil || child.excess < first.excess) {
			first = child
		}
	}
	if first == nil {
		return nil
	}
	return first.next()
}

// admit counts the oldest waiting job of g as running, and returns it.
func (g *group) admit() *ticket {
	t := g.tickets[0]
	g.tickets = g.tickets[1:]
	g.count(-1, +1)
	// Nobody with a better claim wants the worker, so an excess is forgiven. Otherwise a
	// group that used spare time for an hour would then wait for an hour.
	for ; g != nil; g = g.parent {
		g.excess, g.resting = min(g.excess, 0), false
	}
	return t
}
