class_name HandlingTest
extends CharacterTest
## Builds ropes with friction, grips, weight and free ends.

const WRAPS := {obstruction = Leash.OBSTRUCTION_WRAP}


## A grip at the body's origin, which holds the rope if there is one.
func grip_on(body: Node3D, leash: Leash = null, distance := -1.0, settings := {}) -> LeashGrip:
	var grip := LeashGrip.new()
	for property in settings:
		grip.set(property, settings[property])
	body.add_child(grip)
	if leash:
		check(grip.grab(leash, distance), "it reaches the rope")
	return grip


## A rope that hangs from `top`, and has no other end.
func hanging(top: Node3D, length: float, settings := {}) -> Leash:
	var leash := Leash.new()
	var all := settings.merged({inextensible = true, break_force = 0.0, dangles = true})
	for property in all:
		leash.set(property, all[property])
	leash.max_length = length
	leash.node_a = top
	add_child(leash)
	return leash


## m/s² of a reading of speed, over some time.
func acceleration(duration: float, speed: Callable) -> float:
	var before: float = speed.call()
	await seconds(duration)
	return (speed.call() - before) / (roundi(duration / tick_time()) * tick_time())


func falling(body: Node3D) -> Callable:
	var property := "velocity" if body is CharacterBody3D else "linear_velocity"
	return func(): return -body.get(property).y
