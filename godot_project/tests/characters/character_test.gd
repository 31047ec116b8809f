class_name CharacterTest
extends RopeTest
## Builds characters with the scripts of movers.gd. Speeds are read from positions.

const Movers := preload("movers.gd")
## Those that fall.
const STYLES := [
	"Keeper",
	"Template",
	"Eased",
	"Braked",
	"Heavy",
	"OwnFall",
	"OwnVector",
	"HiddenFall",
	"InFrames",
	"Stateful",
	"ChildDriven",
	"Stepper",
	"Collider",
]
const WEIGHT := 80.0 * G
const STRENGTH := 600.0
## Where a character's origin is when it stands at height 0.
const STANDING := Vector3(0, 0.901, 0)
## 60° out on 5 m.
const DRAWN_BACK := Vector3(4.330127, -2.5, 0)


func mover(style: String, at: Vector3, settings := {}) -> CharacterBody3D:
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.3
	capsule.height = 1.8
	var body = add_shape(Movers[style].new(), capsule)
	body.name = style
	for property in settings:
		body.set(property, settings[property])
	return place(body, at)


## Reads how fast the body has moved since the last reading.
func speedometer(body: Node3D) -> Callable:
	var last := [body.position, Engine.get_physics_frames()]
	return func():
		var time: float = maxi(Engine.get_physics_frames() - last[1], 1) * tick_time()
		var speed: float = body.position.distance_to(last[0]) / time
		last.assign([body.position, Engine.get_physics_frames()])
		return speed


## Returns the seconds that it took, or the limit.
func until(limit: float, is_done: Callable) -> float:
	var time := 0.0
	while time < limit and not is_done.call():
		await ticks(1)
		time += tick_time()
	return time


## A floor for one lane, whose top is at `at`.
func strip(at: Vector3, length := 80.0) -> StaticBody3D:
	return block(at + Vector3.DOWN * 0.5, Vector3(length, 1, 10))


func is_carried(body: Node) -> bool:
	return LeashAttachable.get_or_add(body).is_carried()
