extends RefCounted
## Builds the scene that a recipe lists. A line is "Name (Class)" or "Class", indented under its
## parent, then "property = value" pairs. Pairs on a line of their own belong to the node above.

const INDENT := 4


## Every body gets a cube of 1 m. `script` goes on the node that says "script = below".
static func build(listing: String, script: GDScript) -> Node3D:
	var node_line = RegEx.create_from_string(r"^( *)([A-Z]\w*)(?: \((\w+)\))?")
	var pair = RegEx.create_from_string(r"(\w+) = (\(.*?\)|\[.*?\]|[^,]+)")
	var lineage = [Node3D.new()]
	var settings = []
	for line in listing.split("\n", false):
		var head = node_line.search(line)
		if head:
			lineage.resize(head.get_string(1).length() / INDENT + 1)
			var node = _make(head.get_string(2), head.get_string(3))
			lineage[-1].add_child(node)
			lineage.append(node)
		for found in pair.search_all(line):
			settings.append([lineage[-1], found.get_string(1), found.get_string(2)])
	for setting in settings:
		match setting[1]:
			"script":
				setting[0].set_script(script)
			"group":
				setting[0].add_to_group(setting[2])
			_:
				setting[0].set(setting[1], _value(lineage[0], setting[0], setting[1], setting[2]))
	return lineage[0]


static func _make(title: String, type: String) -> Node:
	var node = ClassDB.instantiate(type if type else title)
	node.name = title
	if node is PhysicsBody3D:
		var collision := CollisionShape3D.new()
		collision.shape = BoxShape3D.new()
		node.add_child(collision)
	return node


static func _value(root: Node, node: Node, property: String, text: String) -> Variant:
	var info = node.get_property_list().filter(func(each): return each.name == property)[0]
	match info.type:
		TYPE_BOOL:
			return {on = true, off = false}[text]
		TYPE_VECTOR3:
			return str_to_var("Vector3" + text)
		TYPE_OBJECT:
			return root.get_node(text)
		TYPE_NODE_PATH:
			return node.get_path_to(root.get_node(text))
		TYPE_ARRAY:
			return Array(text.lstrip("[").rstrip("]").split(", ")).map(root.get_node)
		TYPE_INT when info.hint == PROPERTY_HINT_ENUM:
			var choices = Array(info.hint_string.split(","))
			return choices.map(func(choice): return choice.get_slice(":", 0)).find(text)
	return str_to_var(text)
