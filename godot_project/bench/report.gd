extends RefCounted
## Collects the rounds, and prints their medians and the targets.

## Each target: its name, the cost, what that is divided by, and the most that the ratio may be.
const TARGETS: Array[Array] = [
	["taut / floor", "taut", "floor", 2.0],
	["slack, drawn / floor", "slack, drawn", "floor", 4.0],
	["drawn / pin chain", "taut, drawn", "pin chain", 1.0 / 15.0],
	["drawn / GDScript", "taut, drawn", "GDScript", 1.0 / 15.0],
	["simulated / colliding pin chain", "simulated", "pin chain, colliding", 1.0 / 12.0],
	["wrapping's extra / ray", "wrapping's extra", "ray", 3.0],
	["resting / floor", "resting", "floor", 0.5],
	["resting, drawn / floor", "resting, drawn", "floor", 0.4],
	["10000 / 1000", "taut, 10000", "taut", 1.2],
	["swinging / move_and_slide", "swinging", "move_and_slide", 1.5],
	["net of 20 / net of 10", "net, 20 by 20", "net, 10 by 10", 2.0],
	["rope ray / ray", "rope ray", "ray", 10.0],
	["shot at a trimesh / at a box", "shot, trimesh", "shot, box", 3.0],
	["first shot / a frame at 60 Hz", "first shot, trimesh", "frame", 1.0],
]
const MOST_WORST_FRAME := 3.0
const MOST_KILOBYTES := 16.0
## For each case whose memory is judged, the case that holds what the engine keeps for it.
const ENGINE_SHARES := {"taut, drawn": "node and mesh", "simulated": "node and mesh, simulated"}

## For each case and round: µs a frame and heap bytes per rope, and its worst frame over its mean.
var _rounds: Dictionary[String, PackedVector3Array] = {}
## For each kind of shot, each round's µs.
var _shots: Dictionary[String, Array] = {}


static func median(values: Array) -> float:
	var sorted := values.duplicate()
	sorted.sort()
	return sorted[sorted.size() >> 1]


func add(case: String, cost: Vector3) -> void:
	_rounds[case] = _rounds.get(case, PackedVector3Array()) + PackedVector3Array([cost])


func add_shot(kind: String, cost: float) -> void:
	_shots[kind] = _shots.get(kind, []) + [cost]


func show() -> void:
	var costs: Dictionary[String, float] = {"frame": 1e6 / 60.0}
	print("  %-32s %9s %19s %9s %11s" % ["per rope", "µs/frame", "range", "bytes", "worst/mean"])
	var worst := 0.0
	for case in _rounds:
		var times := _column(case, Vector3.AXIS_X)
		costs[case] = median(times)
		var figures := [case, costs[case], times.min(), times.max(), _bytes(case)]
		figures.append(median(_column(case, Vector3.AXIS_Z)))
		worst = maxf(worst, figures[-1])
		print("  %-32s %9.2f %8.2f to %7.2f %9d %11.2f" % figures)
	if not _shots.is_empty():
		print("\n  %-32s %9s %19s" % ["per shot", "µs", "range"])
	for kind in _shots:
		costs[kind] = median(_shots[kind])
		var figures := [kind, costs[kind], _shots[kind].min(), _shots[kind].max()]
		print("  %-32s %9.1f %8.1f to %7.1f" % figures)
	if "taut, wrapping" in costs and "taut" in costs:
		costs["wrapping's extra"] = costs["taut, wrapping"] - costs["taut"]
	print("\n  %-32s %9s %9s" % ["target", "measured", "at most"])
	for target in TARGETS:
		if target[1] in costs and target[2] in costs:
			_judge(target[0], costs[target[1]] / costs[target[2]], target[3])
	if not _rounds.is_empty():
		_judge("worst frame in 100 / mean", worst, MOST_WORST_FRAME)
	for case: String in ENGINE_SHARES:
		if case in costs and ENGINE_SHARES[case] in costs:
			var own := _bytes(case) - _bytes(ENGINE_SHARES[case])
			_judge("own kB, " + case, own / 1000.0, MOST_KILOBYTES)
	print("")


func _column(case: String, axis: int) -> Array:
	return Array(_rounds[case]).map(func(cost: Vector3) -> float: return cost[axis])


func _bytes(case: String) -> float:
	return median(_column(case, Vector3.AXIS_Y))


func _judge(target: String, measured: float, most: float) -> void:
	var verdict := "too noisy" if measured < 0.0 else "met" if measured <= most else "MISSED"
	print("  %-32s %9.3f %9.3f  %s" % [target, measured, most, verdict])
