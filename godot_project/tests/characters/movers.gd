extends RefCounted
## Movement scripts in the styles that games use. None knows of ropes.


## Sets its velocity on the floor, and adds to it in the air. The others each change one habit.
class Keeper:
	extends CharacterBody3D
	const JUMP := 4.5

	## The stick, as a velocity.
	var wish := Vector3.ZERO
	var gravity := 9.8
	## Holds the jump button.
	var jumps := false
	## These two act once.
	var air_jump := false
	var knock := Vector3.ZERO

	func _physics_process(delta):
		run(delta)

	func run(delta):
		var rise = next_rise(delta)
		velocity = next_level(velocity.slide(up_direction), delta) + up_direction * rise + knock
		knock = Vector3.ZERO
		air_jump = false
		move(delta)

	func next_rise(delta):
		return fallen(velocity.dot(up_direction), delta)

	func fallen(rise, delta):
		if air_jump or (jumps and stands()):
			return JUMP
		return 0.0 if stands() else rise - gravity * delta

	func next_level(level, delta):
		return wish if stands() else level + wish.limit_length() * 4.0 * delta

	func stands():
		return is_on_floor()

	func move(_delta):
		move_and_slide()


## Godot's template: the stick is the level velocity; with none, each axis brakes by 5 m/s a tick.
class Template:
	extends Keeper

	func next_level(level, _delta):
		return wish if wish else level - level.clampf(-5.0, 5.0)


class Eased:
	extends Keeper

	func next_level(level, delta):
		return level.lerp(wish, 8.0 * delta)


class Braked:
	extends Keeper

	func next_level(level, delta):
		return level.move_toward(wish, 20.0 * delta)


class Heavy:
	extends Template

	func _init():
		gravity = 30.0


## Counts its fall speed downward in a variable of its own, with no cap.
class OwnFall:
	extends Template
	var fall_speed := 0.0

	func next_rise(delta):
		fall_speed = -fallen(-fall_speed, delta)
		return -fall_speed


## Keeps its whole velocity in a variable, as Godot's first 3D tutorial does.
class OwnVector:
	extends Keeper
	var target := Vector3.ZERO

	func next_rise(delta):
		target = wish + up_direction * fallen(target.dot(up_direction), delta)
		return target.dot(up_direction)

	func next_level(_level, _delta):
		return wish


## Keeps its fall speed where no search can find it.
class HiddenFall:
	extends Template
	var cap := 40.0
	var speeds := [0.0]

	func next_rise(delta):
		speeds[0] = maxf(fallen(speeds[0], delta), -cap)
		return speeds[0]


class InFrames:
	extends Template

	func _physics_process(_delta):
		pass

	func _process(delta):
		run(delta)


## Each state is an object with a fall speed of its own.
class Stateful:
	extends Keeper

	class State:
		var rise := 0.0
		var grip := 3.0

	var state := State.new()

	func next_rise(delta):
		if (state.grip > 5.0) != stands():
			var rise = state.rise
			state = State.new()
			state.rise = rise
			state.grip = 30.0 if stands() else 3.0
		state.rise = fallen(state.rise, delta)
		return state.rise

	func next_level(level, delta):
		return level.lerp(wish, minf(state.grip * delta, 1.0))


## A child node writes the velocity, after the body has moved by the last one.
class ChildDriven:
	extends Template

	class Driver:
		extends Node

		func _physics_process(delta):
			get_parent().run(delta)

	func _init():
		add_child(Driver.new())

	func _physics_process(_delta):
		pass


## Puts itself on top of any step of up to 30 cm that it walks into.
class Stepper:
	extends Template

	func move(delta):
		var lift := up_direction * 0.3
		var ahead: Vector3 = wish.normalized() * maxf(wish.length() * delta, 0.25)
		if stands() and wish and test_move(transform, wish * delta):
			if not test_move(transform.translated(lift), ahead):
				position += lift + ahead
				move_and_collide(-lift)
		move_and_slide()


## Does its own sliding, so the engine never says that it is on a floor.
class Collider:
	extends Template
	var landed := false

	func stands():
		return landed

	func move(delta):
		var motion: Vector3 = velocity * delta - up_direction * 0.005 * float(landed)
		landed = false
		for _slide in 3:
			var hit := move_and_collide(motion)
			if not hit:
				return
			landed = landed or hit.get_normal().dot(up_direction) > 0.7
			motion = hit.get_remainder().slide(hit.get_normal())
			velocity = velocity.slide(hit.get_normal())


## A knock fades in a variable of its own, which it adds to the stick.
class Staggered:
	extends Keeper
	var stagger := Vector3.ZERO

	func next_level(_level, delta):
		stagger = stagger.move_toward(Vector3.ZERO, 6.0 * delta) + knock
		knock = Vector3.ZERO
		return wish + stagger


class Drone:
	extends Keeper

	func _init():
		motion_mode = MOTION_MODE_FLOATING

	func run(_delta):
		velocity = wish
		move_and_slide()


## Eases towards the stick in every direction, and has not changed its motion mode.
class Swimmer:
	extends Keeper

	func run(delta):
		velocity = velocity.lerp(wish, 4.0 * delta)
		move_and_slide()
