extends Node3D
## Runs the three winches together. Each rope's `guides` thread it round its sheaves.

const Controls := preload("res://addons/leash/examples/rigs/controls.gd")
const Winch := preload("res://addons/leash/examples/rigs/winch.gd")
## How many parts of rope hold each load.
const PARTS: Array[int] = [1, 2, 4]
## m. How far a load may rise and sink from where it starts.
const RISE := 2.0
const SINK := 0.6
## m/s.
const HAUL_SPEED := 1.0
## N. The tension that fills a gauge.
const FULL_TENSION := 1200.0

var _ropes: Array[Leash] = []
var _lengths: Array[float] = []

@onready var _hud: DemoHud = %Hud


func _ready() -> void:
	for tackle in %Tackles.get_children():
		var rope: Leash = tackle.get_node(^"Rope")
		_ropes.append(rope)
		_lengths.append(rope.max_length)


func _physics_process(_delta: float) -> void:
	for index in _ropes.size():
		var parts := PARTS[index]
		var shortest := _lengths[index] - parts * RISE
		var longest := _lengths[index] + parts * SINK
		Winch.run(_ropes[index], Controls.reel(), shortest, longest, HAUL_SPEED)
		var tension := _ropes[index].get_tension()
		var text := "Pull at %d to 1: %.0f N" % [parts, tension]
		_hud.set_line("pull %d" % parts, text, tension / FULL_TENSION)
