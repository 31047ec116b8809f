class_name SaveTest
extends RopeTest
## Builders for the saving tests. The test itself is the root.

const VERSION_1 := "res://tests/save/version_1.json"


func named(node: Node, title: String, parent: Node = self) -> Node:
	if node.get_parent() == null:
		parent.add_child(node)
	elif node.get_parent() != parent:
		node.reparent(parent)
	node.name = title
	return node


## The nodes that the version 1 file names.
func build_yard() -> void:
	named(anchor(Vector3(3, 5, 0)), "Pulley", named(Node3D.new(), "Rigging"))
	var load_body := ball(Vector3(3, 0.25, 0), 10.0)
	load_body.set_meta("leash_id", "crate-7")
	named(Marker3D.new(), "Öse", load_body)
	named(block(Vector3(10, 0, 0)), "Post")
	named(anchor(Vector3(4, 0, -6)), "Hook")
	var player := named(ball(Vector3(10, 0, 8), 80.0, false), "Player")
	named(LeashArtifact.new(), "Artifact", player)
	named(LeashGrapple.new(), "Grapple", player)


func leashes(under: Node = self) -> Array:
	var found := []
	for child in under.get_children(true):
		if child is Leash:
			found.append(child)
		found.append_array(leashes(child))
	return found


## Loads a document that must load whole, and returns its leashes.
func restore(text: String, root: Node = self) -> Array:
	var result := LeashSave.from_json(root, text)
	equal(result.error, "")
	equal(result.ok, true)
	equal(result.missing, [])
	equal(result.warnings, [])
	return result.leashes


func free_everything() -> void:
	for leash in leashes():
		leash.free()
	for child in get_children():
		child.free()
