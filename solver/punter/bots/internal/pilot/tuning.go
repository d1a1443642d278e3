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
	mostBetGames     = 2000
	leastSetupViews  = 100
	endgameShare     = 0.5
	settledPairs     = 100
	settledSpreads   = 3
	viewShare        = 0.2
	detourReach      = 8
	leastViews       = 6
	quickLook        = 256
	mostIterations   = 100_000_000
	usualRivals      = 3
	usualRivers      = 150
	firstTrialShare  = 0.5
	firstCheck       = 128
	lastWorldShare   = 0.97
	worldNoise       = 3
	trifle           = 0.0005
	longestThought   = 2 * time.Second
	stepsPerLook     = 10000
	mostDetourSteps  = 2_000_000
	fewestOptions    = 4
	mostOptionSteps  = 10000
	mostScrambles    = 1500
)

type knobs struct {
	spareShare, generous, generousSpread, closeShare, pairing, greed, duelDenial                                                                                                                                                                                    float32
	prior, tree, rootShare, rootWidth, cutoff, leafPairs, leafWidth, tempo, explore                                                                                                                                                                                 float32
	rateFloor, harvestRounds, stayShare, optionCost, riskSpread, mostRisk, optionGone                                                                                                                                                                               float32
	optionReserve, optionCap, leastLoss, refund, leastMove, detourCost, detourFree                                                                                                                                                                                  float32
	mineThreat, tipThreat, rivalShare, planThreat, lossThreat, shortWait, crowdPower, baseThreat                                                                                                                                                                    float32
	optionThreat, seedShare, thrift, schemeShare, denial, waste, optionWaste, haste, attached                                                                                                                                                                       float32
	scrambleRivers, aloof, nearGap, keen, jealous, leastPairs, refine, doubt, endgameSize, betLikely, betSafe, betDeal, dealShare, dealThreat, blendOpt, bold, sizePower, late, dealOpt, dealP, dealSpread, dealClose, dealDenial, blend, duelSeats, x1, x2, x3, x4 float32
}

var k = knobs{
	spareShare: 0.8, generous: 0, generousSpread: 0, closeShare: 0.5, greed: 0.01, duelDenial: 1,
	prior: 1, tree: 1, rootShare: 0.2, rootWidth: 10, cutoff: 0.4, leafPairs: 32, leafWidth: 5, tempo: 0.5, explore: 0.15,
	rateFloor: 0.7, harvestRounds: 3, stayShare: 0.3, optionCost: 3, riskSpread: 0.5, mostRisk: 0.8, optionGone: 0.5,
	optionReserve: 0, optionCap: 1, leastLoss: 0.1, refund: 0.8, leastMove: 0.5, detourCost: 1, detourFree: 0.8,
	mineThreat: 0.3, tipThreat: 0.15, rivalShare: 0.3, planThreat: 0.2, lossThreat: 0.1, shortWait: 3, crowdPower: 0.3, baseThreat: 0.55,
	optionThreat: 0.5, seedShare: 0.3, thrift: 0.5, schemeShare: 0.2, denial: 0.17, waste: 0.3, optionWaste: 1, haste: 0.05, attached: 0.05,
	duelSeats: 2, scrambleRivers: 1500, aloof: 0.5, nearGap: 0.5, jealous: 0.5, leastPairs: 150, refine: 0.8, doubt: 1, endgameSize: 14, betLikely: 0.5, betSafe: 0.75, betDeal: 0.55, dealOpt: 0.5, dealP: 0.75, dealShare: 0.35, dealThreat: 0.7, blend: 1.3, blendOpt: 0.5, bold: 3, sizePower: 0.2, late: 0.6, dealSpread: 0.1, dealClose: 1, dealDenial: 0.7,
}
