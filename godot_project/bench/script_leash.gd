extends MeshInstance3D
## The GDScript baseline: an explicit spring, and a tube that is rebuilt every frame.

const SEGMENTS := 18
const SIDES := 6
const RADIUS := 0.02

var a: RigidBody3D
var b: RigidBody3D
var length := 2.0

var _tube := ImmediateMesh.new()
var _ring := PackedVector3Array()


func _ready() -> void:
	mesh = _tube
	_ring.resize(SIDES + 1)


func _physics_process(_delta: float) -> void:
	var span := b.global_position - a.global_position
	var overshoot := span.length() - length
	if overshoot > 0.0:
		var along := span.normalized()
		var separating := maxf(0.0, along.dot(b.linear_velocity - a.linear_velocity))
		var force := along * (400.0 * overshoot + 30.0 * separating)
		a.apply_central_force(force)
		b.apply_central_force(-force)


func _process(_delta: float) -> void:
	var from := a.global_position
	var span := b.global_position - from
	var across := span.cross(Vector3.UP).normalized()
	var up := across.cross(span).normalized()
	var sag := clampf(length - span.length(), 0.0, 0.6)
	for side in SIDES + 1:
		_ring[side] = across * cos(TAU * side / SIDES) + up * sin(TAU * side / SIDES)
	_tube.clear_surfaces()
	_tube.surface_begin(Mesh.PRIMITIVE_TRIANGLE_STRIP)
	var near := from
	for segment in SEGMENTS:
		var ratio := (segment + 1.0) / SEGMENTS
		var far := from + span * ratio + Vector3.DOWN * (4.0 * sag * ratio * (1.0 - ratio))
		for normal in _ring:
			_tube.surface_set_normal(normal)
			_tube.surface_add_vertex(near + normal * RADIUS)
			_tube.surface_add_vertex(far + normal * RADIUS)
		near = far
	_tube.surface_end()
