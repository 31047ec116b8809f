class_name DrawingTest
extends RopeTest
## Builders and measures for the tests of the drawn rope.

const RADIUS := 0.02


func _exit_tree() -> void:
	Leash.set_drawing_forced(false)


## A default style, but for `settings`.
func styled(settings := {}) -> LeashStyle:
	var style := LeashStyle.new()
	for property in settings:
		assert(property in style, "LeashStyle has no %s" % property)
		style.set(property, settings[property])
	return style


## An unbreakable leash between two new anchors, with a style of these settings.
func strung(from: Vector3, to: Vector3, length: float, settings := {}) -> Leash:
	return rope(anchor(from), anchor(to), length, {style = styled(settings), break_force = 0.0})


func simulated(from: Vector3, to: Vector3, length: float, settings := {}) -> Leash:
	return strung(from, to, length, settings.merged({shape = LeashStyle.SHAPE_SIMULATED}))


func drawn_length(leash: Leash) -> float:
	var points := leash.get_rope_points()
	var length := 0.0
	for index in points.size() - 1:
		length += points[index].distance_to(points[index + 1])
	return length


func box_round(points: PackedVector3Array) -> AABB:
	var box := AABB(points[0], Vector3.ZERO)
	for point in points:
		box = box.expand(point)
	return box


func lowest(leash: Leash) -> float:
	return box_round(leash.get_rope_points()).position.y


func middle(leash: Leash) -> Vector3:
	return leash.sample_transform(0.5).origin


## The meshes built, and those updated or moved, over some frames. `action` comes before each.
func mesh_work(count: int, action := func(): pass) -> Vector2i:
	await frames(1)
	var before := Leash.get_statistics()
	for _frame in count:
		action.call()
		await frames(1)
	var after := Leash.get_statistics()
	var builds: int = after.mesh_builds - before.mesh_builds
	var written := func(figures): return figures.mesh_updates + figures.mesh_moves
	return Vector2i(builds, written.call(after) - written.call(before))
