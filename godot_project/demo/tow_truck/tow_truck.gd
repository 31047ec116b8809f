extends Node3D
## The winch, the read-outs and the goal.

const Controls := preload("res://addons/leash/examples/rigs/controls.gd")
const Winch := preload("res://addons/leash/examples/rigs/winch.gd")
## m, from the drum.
const SHORTEST := 4.0
const LONGEST := 14.0
## m/s.
const WINCH_SPEED := 1.0
## N. The tension that fills the gauge.
const FULL_TENSION := 10000.0

var delivered := false

@onready var _hud: DemoHud = %Hud
@onready var _cable: Leash = %Cable


func _physics_process(_delta: float) -> void:
	Winch.run(_cable, Controls.reel(), SHORTEST, LONGEST, WINCH_SPEED)
	var tension := _cable.get_tension()
	_hud.set_line(&"tension", "Tension: %.1f kN" % (tension / 1000.0), tension / FULL_TENSION)
	_hud.set_line(&"length", "Cable: %.1f m" % _cable.max_length)
	_hud.set_line(&"speed", "Speed: %d km/h" % (%Truck.linear_velocity.length() * 3.6))


func _on_bay_body_entered(body: Node3D) -> void:
	if body == %Wreck:
		delivered = true
		_hud.notify("Delivered")
