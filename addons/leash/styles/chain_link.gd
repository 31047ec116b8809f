@tool
extends PrimitiveMesh
## An oval chain link that lies along Z, for `LeashStyle.link_mesh`.
##
## Links hook through each other at a `link_spacing` of `length - 2 * wire`.

## Steps round each curved end, and round the wire.
const BEND_STEPS := 6
const SIDES := 8

@export_range(0.01, 1.0, 0.001, "or_greater", "suffix:m") var length := 0.12:
	set(value):
		length = value
		request_update()
@export_range(0.01, 1.0, 0.001, "or_greater", "suffix:m") var width := 0.075:
	set(value):
		width = value
		request_update()
## The wire's diameter.
@export_range(0.001, 0.2, 0.001, "or_greater", "suffix:m") var wire := 0.02:
	set(value):
		wire = value
		request_update()


func _create_mesh_array() -> Array:
	var vertices := PackedVector3Array()
	var normals := PackedVector3Array()
	var indices := PackedInt32Array()
	var rings := 2 * (BEND_STEPS + 1)
	for ring in rings:
		var half := int(ring > BEND_STEPS)
		var outward := Vector3.RIGHT.rotated(Vector3.UP, PI * (ring - half) / BEND_STEPS)
		var bend_centre := Vector3.FORWARD * maxf(length - width, 0.0) * (0.5 - half)
		var next_ring := (ring + 1) % rings
		for side in SIDES:
			var angle := TAU * side / SIDES
			normals.append(outward * cos(angle) + Vector3.UP * sin(angle))
			vertices.append(bend_centre + (outward * (width - wire) + normals[-1] * wire) / 2.0)
			var next_side := (side + 1) % SIDES
			var across := next_ring * SIDES + next_side
			indices.append_array([ring * SIDES + side, ring * SIDES + next_side, across])
			indices.append_array([ring * SIDES + side, across, next_ring * SIDES + side])
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = vertices
	arrays[Mesh.ARRAY_NORMAL] = normals
	arrays[Mesh.ARRAY_INDEX] = indices
	return arrays
