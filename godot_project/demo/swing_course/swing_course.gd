extends Node3D
## Checkpoints, the switches and the read-outs. The player's LeashGrapple does the swinging.

const MODE_KEYS: Dictionary[Key, int] = {
	KEY_1: LeashGrapple.MODE_RATCHETING,
	KEY_2: LeashGrapple.MODE_LOOSE,
	KEY_3: LeashGrapple.MODE_RIGID,
}
const MODE_NAMES: Dictionary[int, String] = {
	LeashGrapple.MODE_RATCHETING: "ratcheting",
	LeashGrapple.MODE_LOOSE: "loose",
	LeashGrapple.MODE_RIGID: "rigid",
}
## Movement scripts that know nothing of swinging, by what each does to its velocity in the air.
const CONTROLLERS: Dictionary[String, Script] = {
	"adds to it": preload("res://addons/leash/examples/rigs/player.gd"),
	"overwrites it": preload("overwriting_player.gd"),
	"keeps its own": preload("own_speed_player.gd"),
}
## m. Below this height the player is in the water.
const SPLASH_HEIGHT := 1.5
## m/s. The speed that fills the gauge.
const FULL_SPEED := 20.0

## The index of the last island that the player stood on.
var island := 0
var falls := 0

var _time := 0.0

@onready var _hud: DemoHud = %Hud
@onready var _player: CharacterBody3D = %Player
@onready var _grapple: LeashGrapple = %Player.grapple


func _ready() -> void:
	_grapple.target_changed.connect(_highlight)


func _physics_process(delta: float) -> void:
	if not is_finished():
		_time += delta
	if _player.position.y < SPLASH_HEIGHT:
		_respawn()
	elif _player.is_on_floor():
		_note_island()
	var speed := _player.velocity.length()
	_hud.set_line(&"speed", "Speed: %.1f m/s" % speed, speed / FULL_SPEED)
	_hud.set_line(&"mode", "Tether: %s" % MODE_NAMES[_grapple.mode])
	_hud.set_line(&"script", "Script and velocity: %s" % CONTROLLERS.find_key(_player.get_script()))
	_hud.set_line(&"time", "Time: %.1f s" % _time)


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	var key := (event as InputEventKey).physical_keycode
	_grapple.mode = MODE_KEYS.get(key, _grapple.mode)
	if key == KEY_C:
		_switch_controller()


func is_finished() -> bool:
	return island == %Islands.get_child_count() - 1


func _switch_controller() -> void:
	var scripts := CONTROLLERS.values()
	var head: Node3D = _player.head
	_player.set_script(scripts[(scripts.find(_player.get_script()) + 1) % scripts.size()])
	_player.head = head
	_player.grapple = _grapple


func _note_island() -> void:
	for index in _player.get_slide_collision_count():
		var ground := _player.get_slide_collision(index).get_collider() as Node
		if ground.get_parent() == %Islands and ground.get_index() > island:
			island = ground.get_index()
			_hud.notify("Across in %.1f s" % _time if is_finished() else "Checkpoint")


func _respawn() -> void:
	falls += 1
	_grapple.release()
	_player.position = %Islands.get_child(island).position + Vector3.UP
	_player.velocity = Vector3.ZERO


func _highlight(target: Node3D) -> void:
	for hook in %Hooks.get_children():
		hook.get_node(^"Glow").visible = hook == target
