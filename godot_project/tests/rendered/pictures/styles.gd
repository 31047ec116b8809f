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
	solid(Vector3(0, -0.5, 0), Vector3(200, 1, 200), Color(0.2, 0.21, 0.22))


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
	var depth := -0.24
	for title in ["", "hemp", "steel_cable", "bungee", "chain"]:
		var leash := strung(Vector3(-2, 0.06, depth), Vector3(2, 0.06, depth), 4.0)
		leash.style = load(STYLES % title) if title else null
		depth += 0.11
	await seconds(0.2)
	await shoot("styles", Vector3(-0.12, 0.95, 0.8), Vector3(0, 0.03, -0.01), 480)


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
