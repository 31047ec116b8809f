extends DrawingTest
## Takes the pictures of docs/styles.md:
## cargo xtask demo -- res://tests/rendered/pictures/styles.tscn --fixed-fps 60

const STYLES := "res://addons/leash/styles/%s.tres"
const IMAGES := "res://../docs/images/%s.jpg"

var viewport := SubViewport.new()
var camera := Camera3D.new()


func _ready():
	set_stage()
	await close_up()
	await shapes()
	await lying()
	await snapping()
	await resting()
	await links()
	await far_cables()
	get_tree().quit()


func set_stage() -> void:
	viewport.msaa_3d = Viewport.MSAA_4X
	viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	get_viewport().disable_3d = true
	add_child(viewport)
	viewport.add_child(camera)
	camera.fov = 25.0
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_SKY
	camera.environment.sky = Sky.new()
	camera.environment.sky.sky_material = ProceduralSkyMaterial.new()
	var sun := DirectionalLight3D.new()
	sun.shadow_enabled = true
	sun.directional_shadow_max_distance = 12.0
	sun.rotation_degrees = Vector3(-48, -25, 0)
	add_child(sun)
	solid(Vector3(0, -0.5, 0), Vector3(300, 1, 200), Color(0.2, 0.21, 0.22))


func solid(at: Vector3, size: Vector3, color: Color) -> void:
	var box := CSGBox3D.new()
	box.size = size
	box.use_collision = true
	box.material = StandardMaterial3D.new()
	box.material.albedo_color = color
	place(box, at)


func post(top: Vector3) -> Vector3:
	solid(top * Vector3(1, 0.5, 1), Vector3(0.12, top.y + 0.1, 0.12), Color(0.35, 0.25, 0.18))
	return top


func shoot(title: String, from: Vector3, to: Vector3, height: int) -> void:
	viewport.size = Vector2i(1920, 2 * height)
	camera.look_at_from_position(from, to)
	viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
	await RenderingServer.frame_post_draw
	var image := viewport.get_texture().get_image()
	image.resize(960, height, Image.INTERPOLATE_LANCZOS)
	image.save_jpg(ProjectSettings.globalize_path(IMAGES % title), 0.9)


func close_up() -> void:
	var depth := -0.31
	for title in ["", "hemp", "steel_cable", "bungee", "chain", "chain_links"]:
		var leash := strung(Vector3(-2, 0.06, depth), Vector3(2, 0.06, depth), 4.0)
		leash.style = load(STYLES % title) if title else null
		depth += 0.11
	await seconds(0.2)
	await shoot("styles", Vector3(-0.12, 1.1, 0.93), Vector3(0, 0.03, 0.0), 480)


func shapes() -> void:
	for shape in 3:
		var left := Vector3(15.6 + 3.2 * shape, 1.2, 0)
		var right := left + Vector3(2.4, 0, 0)
		strung(post(left), post(right), [3.2, 3.2, 5.5][shape], {shape = shape, width = 0.05})
	await seconds(7.0)
	await shoot("shapes", Vector3(20, 3.6, 6.2), Vector3(20, 0.55, 0), 280)


func lying() -> void:
	solid(Vector3(40, 0.25, 0), Vector3(0.7, 0.5, 0.9), Color(0.4, 0.36, 0.32))
	var leash := strung(post(Vector3(38.4, 0.7, 0.1)), post(Vector3(41.6, 0.7, 0)), 6.0)
	leash.style = load(STYLES % "hemp")
	await seconds(7.0)
	await shoot("simulated", Vector3(39.2, 1.9, 3.6), Vector3(39.9, 0.28, 0), 400)


func snapping() -> void:
	var leash := strung(post(Vector3(57.5, 1, 0)), post(Vector3(62.5, 1, 0)), 5.0, {width = 0.05})
	await seconds(0.2)
	leash.snap()
	await seconds(0.15)
	await shoot("snap", Vector3(60, 2.2, 3.7), Vector3(60, 0.7, 0), 280)


func resting() -> void:
	var wood := Color(0.4, 0.3, 0.2)
	solid(Vector3(77.8, 0.7, 0), Vector3(1.4, 0.06, 1.0), wood)
	for corner in [Vector3(77.2, 0, 0.4), Vector3(78.4, 0, 0.4), Vector3(78.4, 0, -0.4)]:
		solid(corner + Vector3.UP * 0.34, Vector3(0.06, 0.68, 0.06), wood)
	solid(Vector3(77.4, 0.88, 0), Vector3.ONE * 0.3, Color(0.4, 0.36, 0.32))
	solid(Vector3(80.6, 0.2, 0.2), Vector3.ONE * 0.4, Color(0.4, 0.36, 0.32))
	strung(Vector3(77.4, 0.88, 0), Vector3(80.6, 0.2, 0.2), 8.0, {segments = 32})
	var bollard := CSGCylinder3D.new()
	bollard.radius = 0.14
	bollard.height = 0.9
	bollard.sides = 24
	bollard.use_collision = true
	place(bollard, Vector3(82, 0.45, 0))
	var end := anchor(Vector3(82.6, 0.5, 0))
	var wound := cable(anchor(Vector3(85, 0.5, -1)), end, 1.0)
	wound.obstruction = Leash.OBSTRUCTION_WRAP
	await ticks(5)
	for tick in 300:
		end.position = (
			Vector3(82, 0.5, 0) + Vector3.RIGHT.rotated(Vector3.UP, tick * TAU / 60) * 0.8
		)
		await ticks(1)
	end.position = Vector3(85, 0.5, 0.9)
	await ticks(2)
	await shoot("resting", Vector3(80.6, 2.4, 4.6), Vector3(79.9, 0.4, 0), 340)


func links() -> void:
	var chain := strung(post(Vector3(97.4, 1.1, 0.4)), post(Vector3(99.2, 0.9, 0.4)), 3.2)
	chain.style = load(STYLES % "chain_links")
	var bulb := SphereMesh.new()
	bulb.radius = 0.05
	bulb.height = 0.1
	bulb.material = StandardMaterial3D.new()
	bulb.material.emission_enabled = true
	bulb.material.emission = Color(1.0, 0.75, 0.3)
	var lights := {link_mesh = bulb, link_spacing = 0.25, width = 0.015, shape = 1}
	strung(post(Vector3(99.6, 1.3, 0)), post(Vector3(101.8, 1.3, 0)), 2.6, lights)
	var hooked := styled({end_b_scene = load("res://addons/leash/styles/grappling_hook.tscn")})
	hooked.width = 0.028
	solid(Vector3(102.1, 1.3, 0), Vector3(0.7, 0.08, 0.08), Color(0.35, 0.25, 0.18))
	rope(
		anchor(Vector3(102.4, 1.26, 0)), self, 0.9, {style = hooked, dangles = true, node_b = null}
	)
	await seconds(2.0)
	await shoot("links", Vector3(100.2, 1.9, 5.2), Vector3(100, 0.65, 0), 340)


func far_cables() -> void:
	viewport.msaa_3d = Viewport.MSAA_DISABLED
	for side in [-1.0, 1.0]:
		var look := {shape = 1, color = Color.BLACK, min_pixel_width = 2.5 if side > 0.0 else 0.0}
		for height in [12.0, 15.0]:
			var from := Vector3(500 + side * 2.0, height, -250)
			strung(from, from + Vector3(side * 150.0, 25, 0), 156.0, look)
	await ticks(2)
	await shoot("far", Vector3(500, 2, 0), Vector3(500, 20, -250), 200)
