package blackjack

import (
	"cmp"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

const (
	maxPoints = 1_000_000
	maxRounds = 10_000
	maxBet    = 500
	// botRounds ends a game that a bot, which never quits, would play for ever.
	botRounds = 100
)

func (rules) Configure(config *pb.Config, seating engines.Table) error {
	config.Rules = cmp.Or(config.Rules, pb.Config_SIMPLIFIED)
	if err := checkEnum("rules", config.Rules); err != nil {
		return err
	}

	points, configureSettings := int32(10), refuseCasinoSettings
	if config.Rules == pb.Config_CASINO {
		points, configureSettings = 1000, configureCasino
	}
	if err := configureSettings(config); err != nil {
		return err
	}

	fill(&config.Points, points)
	if seating.HasBot {
		fill(&config.MaxRounds, max(botRounds, config.GetMinRounds()))
	}
	return cmp.Or(
		checkBetLimit("minBet", config.MinBet, config, tableRules(config).MinBet()),
		checkBetLimit("maxBet", config.MaxBet, config, lowestBet(config)),
		checkRange("points", config.Points, lowestBet(config), maxPoints),
		checkRange("minRounds", config.MinRounds, 1, maxRounds),
		checkRange("maxRounds", config.MaxRounds, max(1, int(config.GetMinRounds())), maxRounds),
	)
}

// RulesVersion is 2 only with one of the limits that this version added.
func (rules) RulesVersion(config *pb.Config) int {
	if config.MinRounds != nil || config.MinBet != nil || config.MaxBet != nil {
		return 2
	}
	return 1
}

// lowestBet is the least that a round can be dealt for.
func lowestBet(config *pb.Config) int {
	return cmp.Or(int(config.GetMinBet()), tableRules(config).MinBet())
}

// highestBet is the most that a round can be dealt for, given the points.
func highestBet(config *pb.Config) int { return cmp.Or(int(config.GetMaxBet()), maxBet) }

func checkBetLimit(field string, limit *int32, config *pb.Config, least int) error {
	if limit == nil {
		return nil
	}
	if bet, step := int(*limit), tableRules(config).MinBet(); bet < least || bet > maxBet || bet%step != 0 {
		return engines.InvalidConfig(field, wholeBets, step, least, maxBet, bet)
	}
	return nil
}

func configureCasino(config *pb.Config) error {
	fill(&config.Decks, 6)
	fill(&config.Penetration, 0)
	fill(&config.DealerHitsSoft17, false)
	fill(&config.DealerPeeks, true)
	config.BlackjackPays = cmp.Or(config.BlackjackPays, pb.Config_THREE_TO_TWO)
	config.DoubleOn = cmp.Or(config.DoubleOn, pb.Config_ANY_TWO)
	fill(&config.DoubleAfterSplit, true)
	fill(&config.MaxHands, 4)
	fill(&config.HitSplitAces, false)
	fill(&config.ResplitAces, false)
	fill(&config.Surrender, false)
	return cmp.Or(
		checkRange("decks", config.Decks, 1, 8),
		checkRange("penetration", config.Penetration, 0, 90),
		checkEnum("blackjackPays", config.BlackjackPays),
		checkEnum("doubleOn", config.DoubleOn),
		checkRange("maxHands", config.MaxHands, 1, 4),
	)
}

// refuseCasinoSettings lists the fields that all rule sets share, so that a
// setting added later is refused without being named here.
func refuseCasinoSettings(config *pb.Config) error {
	settings := proto.CloneOf(config)
	settings.Rules, settings.Points, settings.MinRounds, settings.MaxRounds = 0, nil, nil, nil
	fields := settings.ProtoReflect().Descriptor().Fields()
	for i := range fields.Len() {
		if field := fields.Get(i); settings.ProtoReflect().Has(field) {
			return engines.InvalidConfig(field.JSONName(), "is a setting of the casino rules only; leave it out, or choose those rules")
		}
	}
	return nil
}

func tableRules(config *pb.Config) *table.Rules { return new(table.RulesOf(config)) }

func fill[T any](field **T, value T) {
	if *field == nil {
		*field = &value
	}
}

func checkRange(field string, value *int32, least, most int) error {
	if value != nil && (int(*value) < least || int(*value) > most) {
		return engines.InvalidConfig(field, "must be from %d to %d, not %d", least, most, *value)
	}
	return nil
}

func checkEnum(field string, value protoreflect.Enum) error {
	values := value.Descriptor().Values()
	if values.ByNumber(value.Number()) != nil {
		return nil
	}
	var names []string
	for i := 1; i < values.Len(); i++ {
		names = append(names, strings.ReplaceAll(strings.ToLower(string(values.Get(i).Name())), "_", " "))
	}
	return engines.InvalidConfig(field, "must be one of %s, not %d", strings.Join(names, ", "), value.Number())
}
