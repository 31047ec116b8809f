extends SceneTree
## A whole game, which uses ropes before its tree runs, as an autoload's `_init` may.


func _init():
	Leash.new().free()
	var ends := [Marker3D.new(), Marker3D.new()]
	var unused := Leash.between(ends[0], ends[1], 1.0)
	LeashAttachable.get_or_add(ends[0]).add_leash(unused)
	unused.free()
	ends[1].position.x = 3.0
	play.call_deferred(ends)


func play(ends: Array):
	var sparks := Node3D.new()
	sparks.add_to_group("sparks", true)
	var leash := Leash.between(ends[0], ends[1], 4.0)
	leash.style = LeashStyle.new()
	leash.style.snap_effect = PackedScene.new()
	leash.style.snap_effect.pack(sparks)
	sparks.free()
	for node in ends + [leash]:
		root.add_child(node)
	await create_timer(0.1).timeout
	leash.snap()
	await create_timer(0.1).timeout
	print("effects: ", get_node_count_in_group("sparks"))
	quit()
