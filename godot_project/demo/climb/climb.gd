extends Node3D
## Checkpoints, retries and the read-outs. The player's Hands node does all the rope work.

const Pitch := preload("pitch.gd")
## m. Below this height the player is in the water.
const SPLASH_HEIGHT := 1.5
## m. A pitch's ground starts this far before its checkpoint.
const APPROACH := 3.0
## m from the hands at which the rope's tension is read.
const BESIDE := 0.01

## The index of the pitch that the player is on.
var pitch := 0
var retries := 0

var _time := 0.0

@onready var _hud: DemoHud = %Hud
@onready var _player: CharacterBody3D = %Player
@onready var _hands: LeashGrip = %Player/Hands


func _ready() -> void:
	_begin()


func _physics_process(delta: float) -> void:
	if _player.position.y < SPLASH_HEIGHT:
		_retry("Splash")
	elif not is_finished():
		_time += delta
		if present_pitch().is_cleared() and _stands_on(%Pitches.get_child(pitch + 1)):
			pitch += 1
			_begin()
			_hud.notify("Down in %.1f s" % _time if is_finished() else "Checkpoint")
	var force := _pull_on_the_hands()
	_hud.set_line(&"pull", "Hands hold: %.0f N" % force, force / _hands.strength)
	_hud.set_line(&"time", "Time: %.1f s" % _time)


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key.pressed and not key.echo and key.physical_keycode == KEY_BACKSPACE:
		_retry("Once more")


func present_pitch() -> Pitch:
	return %Pitches.get_child(pitch)


func is_finished() -> bool:
	return pitch == %Pitches.get_child_count() - 1


## N. By how much the tensions on the two sides of the hands differ.
func _pull_on_the_hands() -> float:
	if not _hands.is_holding():
		return 0.0
	var before := _hands.leash.get_tension_at(maxf(_hands.distance - BESIDE, 0.0))
	return absf(before - _hands.leash.get_tension_at(_hands.distance + BESIDE))


func _stands_on(next: Pitch) -> bool:
	var place := next.to_local(_player.position)
	return _player.is_on_floor() and place.z < APPROACH and place.y > 0.0


func _begin() -> void:
	_hud.set_summary(present_pitch().hint)
	if present_pitch().has_signal(&"smashed"):
		present_pitch().connect(&"smashed", _retry.bind("The crate is smashed"), CONNECT_DEFERRED)


## Builds the pitch anew, as its ropes may have been cut.
func _retry(notice: String) -> void:
	retries += 1
	_hands.release()
	var old := present_pitch()
	var fresh: Pitch = (load(old.scene_file_path) as PackedScene).instantiate()
	fresh.transform = old.transform
	%Pitches.remove_child(old)
	old.queue_free()
	%Pitches.add_child(fresh)
	%Pitches.move_child(fresh, pitch)
	_player.transform = fresh.transform.translated(Vector3.UP)
	_player.velocity = Vector3.ZERO
	_begin()
	_hud.notify(notice)
