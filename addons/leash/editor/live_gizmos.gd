@tool
extends EditorNode3DGizmoPlugin
## Gizmos that follow other nodes, and whose handles each drag one property, with undo.

const Actions := preload("actions.gd")
const COLOR := Color(1.0, 0.75, 0.3)
## m. Longer than any view of a scene.
const RAY_LENGTH := 4096.0

var _actions: Actions
## The outline that each gizmo was last drawn from, by its node's instance id.
var _drawn: Dictionary[int, Array] = {}


func _init(actions: Actions) -> void:
	_actions = actions
	create_material("lines", COLOR, false, true)
	create_handle_material("handles")


## Call every frame: no signal tells a node that another has moved.
func redraw_stale() -> void:
	for id: int in _drawn.keys():
		var node := instance_from_id(id) as Node3D
		if node == null or not node.is_inside_tree():
			_drawn.erase(id)
		elif _outline(node) != _drawn[id]:
			node.update_gizmos()


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var node := gizmo.get_node_3d()
	_drawn[node.get_instance_id()] = _outline(node)
	if _has_volume(node):
		_draw_gizmo(gizmo, node.global_transform.affine_inverse())


func _get_handle_name(_gizmo: EditorNode3DGizmo, handle: int, _secondary: bool) -> String:
	return _property_of(handle).capitalize()


func _get_handle_value(gizmo: EditorNode3DGizmo, handle: int, _secondary: bool) -> Variant:
	return gizmo.get_node_3d().get(_property_of(handle))


func _commit_handle(
	gizmo: EditorNode3DGizmo, handle: int, _secondary: bool, before: Variant, cancel: bool
) -> void:
	var property := _property_of(handle)
	if cancel:
		gizmo.get_node_3d().set(property, before)
	else:
		_actions.record("Change " + property.capitalize(), gizmo.get_node_3d(), property, before)


## Override: everything that the node's gizmo depends on.
func _outline(_node: Node3D) -> Array:
	return []


## Override: adds lines and handles. `to_local` takes world space to the gizmo's.
func _draw_gizmo(_gizmo: EditorNode3DGizmo, _to_local: Transform3D) -> void:
	pass


## Override: the property that a handle drags.
func _property_of(_handle: int) -> String:
	return ""


static func _is_selected(node: Node3D) -> bool:
	return node in EditorInterface.get_selection().get_selected_nodes()


static func _has_volume(node: Node3D) -> bool:
	return not is_zero_approx(node.global_basis.determinant())


## How far along a line, in metres from `origin`, the cursor points.
static func _distance_along(
	origin: Vector3, direction: Vector3, camera: Camera3D, cursor: Vector2
) -> float:
	var sight := camera.project_ray_normal(cursor)
	# The plane through the line of sight that the line crosses most steeply.
	var normal := direction.slide(sight)
	var steepness := normal.dot(direction)
	if is_zero_approx(steepness):
		return NAN
	return normal.dot(camera.project_ray_origin(cursor) - origin) / steepness
