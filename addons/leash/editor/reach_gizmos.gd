@tool
extends "live_gizmos.gd"
## Shows how far a selected artifact or grapple reaches from its muzzle, with a handle for it.

const CIRCLE_SEGMENTS := 64
## m. The inspector's step for a range.
const RANGE_STEP := 0.1


func _get_gizmo_name() -> String:
	return "LeashReach"


func _has_gizmo(node: Node3D) -> bool:
	return node is LeashArtifact or node is LeashGrapple


func _property_of(_handle: int) -> String:
	return "max_range"


func _outline(node: Node3D) -> Array:
	return [node.global_transform, node.max_range, _muzzle(node), _forward(node)]


func _draw_gizmo(gizmo: EditorNode3DGizmo, to_local: Transform3D) -> void:
	var tool := gizmo.get_node_3d()
	if not _is_selected(tool):
		return
	var centre := _muzzle(tool)
	var radius: float = tool.max_range
	var tip := centre + _forward(tool) * radius
	var lines := PackedVector3Array([centre, tip])
	for axis in 3:
		var spoke := Basis.IDENTITY[(axis + 1) % 3] * radius
		for end in 2 * CIRCLE_SEGMENTS:
			var angle := TAU * ceilf(end / 2.0) / CIRCLE_SEGMENTS
			lines.append(centre + spoke.rotated(Basis.IDENTITY[axis], angle))
	gizmo.add_lines(to_local * lines, get_material("lines", gizmo))
	gizmo.add_handles([to_local * tip], get_material("handles", gizmo), [])


func _set_handle(
	gizmo: EditorNode3DGizmo, _handle: int, _secondary: bool, camera: Camera3D, cursor: Vector2
) -> void:
	var tool := gizmo.get_node_3d()
	var reach := _distance_along(_muzzle(tool), _forward(tool), camera, cursor)
	if is_finite(reach):
		tool.max_range = maxf(snappedf(reach, RANGE_STEP), 0.0)


static func _muzzle(tool: Node3D) -> Vector3:
	return _either(tool.muzzle, tool).global_position


static func _forward(tool: Node3D) -> Vector3:
	return -_either(tool.aim, tool).global_basis.z.normalized()


static func _either(chosen: Node3D, fallback: Node3D) -> Node3D:
	return chosen if chosen != null and chosen.is_inside_tree() else fallback
