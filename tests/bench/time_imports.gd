@tool
extends EditorPlugin
## Has Godot's editor import some files again, in turns, and prints how long each import took.

const TURNS: int = 11


func _enter_tree() -> void:
	EditorInterface.get_resource_filesystem().sources_changed.connect(_time, CONNECT_ONE_SHOT)


func _time(_has_changed: bool) -> void:
	for _turn: int in TURNS:
		for file: String in OS.get_cmdline_user_args():
			var start: int = Time.get_ticks_usec()
			EditorInterface.get_resource_filesystem().reimport_files(["res://" + file])
			print("TOOK %s %d" % [file, Time.get_ticks_usec() - start])
