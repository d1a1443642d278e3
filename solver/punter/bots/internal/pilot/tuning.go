package pilot

import "time"

const (
	stepsPerIteration = 1000
	slowStep          = 25 * time.Nanosecond
	usualThought      = 250 * time.Millisecond
	thinkShare        = 0.9
	clockShare        = 0.6
	setupMoves        = 10

	mostMines   = 32
	fewestMines = 4
	mostSquares = 400_000

	calibrationDeals = 32
	mostPairs        = 4000
	mostLines        = 20000
	mostWorlds       = 5000
	mostRivalWorlds  = 300
	mostTrialWorlds  = 100
	detourReach      = 8
	shownCandidates  = 12
)

type knobs struct {
	spareShare, generous, generousSpread, closeShare, pairing, greed, duelDenial                 float32
	prior, tree, rootShare, rootWidth, cutoff, leafPairs, leafWidth, tempo, explore              float32
	rateFloor, harvestRounds, stayShare, optionCost, riskSpread, mostRisk, optionGone            float32
	optionReserve, optionCap, leastLoss, refund, leastMove, detourCost, detourFree               float32
	mineThreat, tipThreat, rivalShare, planThreat, lossThreat, shortWait, crowdPower, baseThreat float32
	optionThreat, seedShare, thrift, schemeShare, denial, waste, optionWaste, haste, attached    float32
	duelSeats, x1, x2, x3, x4                                                                    float32
}

var k = knobs{
	spareShare: 0.8, generous: 0.1, generousSpread: 0.1, closeShare: 0.5, greed: 0.01, duelDenial: 1,
	prior: 1, tree: 0, rootShare: 0.2, rootWidth: 10, cutoff: 0.4, leafPairs: 16, leafWidth: 5, tempo: 0.5, explore: 0.3,
	rateFloor: 0.7, harvestRounds: 3, stayShare: 0.3, optionCost: 3, riskSpread: 0.5, mostRisk: 0.8, optionGone: 0.5,
	optionReserve: 0, optionCap: 1, leastLoss: 0.1, refund: 0.8, leastMove: 0.5, detourCost: 1, detourFree: 0.8,
	mineThreat: 0.3, tipThreat: 0.1, rivalShare: 0.3, planThreat: 0.1, lossThreat: 0.05, shortWait: 3, crowdPower: 0.3, baseThreat: 0.1,
	optionThreat: 0.5, seedShare: 0.3, thrift: 0.5, schemeShare: 0.2, denial: 0.1, waste: 0.5, optionWaste: 1, haste: 0.02, attached: 0.05,
	duelSeats: 2,
}
