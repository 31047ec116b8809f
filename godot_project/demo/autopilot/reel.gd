extends DemoPilot
## Plays the README's animation for `cargo xtask record`.
##
## It prints "shot FIRST LAST" for each run of frames to keep, and saves a picture of the yard to
## the path that follows `--`.

const ClimbRun := preload("climb_run.gd")
const SwingRun := preload("swing_run.gd")

var _scene: Node
var _first_frame := 0


func _ready() -> void:
	# It must outlive the scenes that it opens.
	get_tree().current_scene = null
	await _yard()
	await _climb()
	await _crane()
	await _dog_and_tree()
	await _block_and_tackle()
	await _swing_course()
	await _still()
	get_tree().quit()


func _yard() -> void:
	await _open("The yard")
	await hold(KEY_W, 0.4)
	_roll()
	await aim_at(_scene.get_node(^"%LightCrate"), Vector3(0.0, 0.2, 0.0), 0.3)
	await click()
	await wait(0.3)
	await aim_at(_scene.get_node(^"%Dog"), Vector3(0.0, 0.7, 0.0), 0.4)
	await click()
	await wait(0.8)
	await hold(KEY_S, 0.9)
	await wait(0.4)
	_cut()


func _climb() -> void:
	await _open("The climb")
	var run := ClimbRun.new(self, _scene)
	_film_after(0.8, 1.6)
	await run.swing()
	_film_after(2.2, 1.0)
	await run.wall()
	await run.bridge()
	await run.lift()
	await run.belay()
	_film_after(2.6, 1.2)
	await run.zip()


func _crane() -> void:
	await _open("Crane")
	hold(KEY_A, 2.6)
	await wait(1.4)
	await _film(3.0)


func _dog_and_tree() -> void:
	await _open("Dog round a tree")
	await wait(7.5)
	await _film(2.5)


func _block_and_tackle() -> void:
	await _open("Block and tackle")
	hold(KEY_E, 2.0)
	await _film(2.0)


func _swing_course() -> void:
	await _open("Swing course")
	var run := SwingRun.new(self, _scene)
	_film_after(1.3, 2.6)
	await run.run(1)


func _still() -> void:
	await _open("The yard")
	await hold(KEY_W, 0.3)
	await aim_at(_scene.get_node(^"%LightCrate"), Vector3(0.0, 0.2, 0.0))
	await click()
	await aim_at(_scene.get_node(^"%Dog"), Vector3(0.0, 0.7, 0.0))
	await click()
	await wait(0.6)
	await hold(KEY_S, 0.2)
	await aim_at(_scene.get_node(^"Props/Ball"), Vector3(0.0, 0.2, 0.0), 0.5)
	_scene.get_node(^"%Hud").show()
	get_viewport().disable_3d = false
	await wait(0.2)
	await RenderingServer.frame_post_draw
	get_viewport().get_texture().get_image().save_png(OS.get_cmdline_user_args()[0])


func _open(title: String) -> void:
	# Frames that are not kept need not be drawn.
	get_viewport().disable_3d = true
	get_tree().change_scene_to_file(DemoMenu.SCENES[title])
	await wait(0.2)
	_scene = get_tree().current_scene
	_scene.get_node(^"%Hud").hide()


func _film_after(delay: float, seconds: float) -> void:
	await wait(delay)
	await _film(seconds)


func _film(seconds: float) -> void:
	_roll()
	await wait(seconds)
	_cut()


func _roll() -> void:
	get_viewport().disable_3d = false
	_first_frame = Engine.get_process_frames() + 1


func _cut() -> void:
	get_viewport().disable_3d = true
	print("shot %d %d" % [_first_frame, Engine.get_process_frames() - 1])
