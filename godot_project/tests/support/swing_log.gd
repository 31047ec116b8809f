class_name SwingLog
extends RefCounted
## Follows a pendulum in the XY plane by its positions alone, one a tick.

## When it passed under the pivot, in seconds, and its speed and the tension there.
var pass_times: Array[float] = []
var pass_speeds: Array[float] = []
var pass_tensions: Array[float] = []

var _pivot: Vector3
var _last := Vector3.INF
var _time := 0.0


func _init(pivot: Vector3):
	_pivot = pivot


func add(position: Vector3, tension: float, delta: float) -> void:
	var now := position - _pivot
	if _last.is_finite() and now.y < 0.0 and (_last.x < 0.0) != (now.x < 0.0):
		pass_times.append(_time + delta * _last.x / (_last.x - now.x))
		# The tick's arc, plus the fall from the middle of that arc to the very bottom.
		var speed := _last.angle_to(now) * now.length() / delta
		var rise := now.length() * (1.0 + (_last + now).normalized().y)
		pass_speeds.append(sqrt(speed * speed + 2.0 * RopeTest.G * rise))
		pass_tensions.append(tension)
	_last = now
	_time += delta


## Its energy at a pass, as a share of a fall of `height` metres.
func energy_share(index: int, height: float) -> float:
	return pass_speeds[index] ** 2 / (2.0 * RopeTest.G * height)


func period() -> float:
	return 2.0 * (pass_times[-1] - pass_times[0]) / (pass_times.size() - 1)


## The elliptic integral, by the arithmetic-geometric mean.
static func exact_period(length: float, amplitude: float) -> float:
	var arithmetic := 1.0
	var geometric := cos(amplitude / 2.0)
	for _step in 8:
		var mean := (arithmetic + geometric) / 2.0
		geometric = sqrt(arithmetic * geometric)
		arithmetic = mean
	return TAU * sqrt(length / RopeTest.G) / arithmetic
