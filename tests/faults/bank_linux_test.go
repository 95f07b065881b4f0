package faults

import (
	"testing"
	"time"
)

func killEarlyInATurn(t *testing.T) {
	onBothStoresAtOnce(t, func(t *testing.T, deploy deployer) {
		// The bank is so long that the kill is over before the turn's last seconds.
		const request = `{"game":"connect_four", "seats":[{},{}], "timeBank":"7s", "increment":"1s"}`
		d := deploy(t)
		idle, prompt := sitDown(t, request, d.endpoints...)[0], sitDown(t, request, d.endpoints...)[0]
		time.Sleep(500 * time.Millisecond)
		killed := time.Now()
		d.killAndRestart()

		prompt.mustMove(t, drop(1))
		prompt.mustGet(t)
		prompt.mustResign(t)
		must(t, idle.awaitStepAfter(patient(t), 1))
		idle.mustGet(t)
		idle.mustResign(t)
		for _, player := range []*client{prompt, idle} {
			player.history.outages, player.history.blackouts = []outage{{killed, time.Now()}}, d.blackouts
			player.mustKeepGuarantees(t)
		}
		if step := idle.history.step(2); !isRenewal(step) {
			t.Errorf("the deadline brought %s, and no renewal", describe(step))
		}
	})
}
