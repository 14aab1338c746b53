@tool
extends RefCounted
## Has the program `crawlspace` compile a sheet. A game that is shipped never does this.

## The program refuses to write for an add-on that has another number.
const LEVEL_FORMAT: int = 1
const CHUNK: int = 1 << 16


## What the builder makes a level from. If it is empty, the cause has been reported.
static func compile(program: String, sheet: String) -> PackedByteArray:
	# OS.execute would give the file's name to a shell.
	var arguments: PackedStringArray = ["godot-level", "--add-on", str(LEVEL_FORMAT), "--", sheet]
	var process: Dictionary = OS.execute_with_pipe(program, arguments)
	if process.is_empty():
		push_error("Crawlspace cannot run %s." % program)
		return []
	var bytes: PackedByteArray = _read_all(process.stdio)
	var complaint: String = _read_all(process.stderr).get_string_from_utf8()
	while OS.is_process_running(process.pid):
		OS.delay_msec(1)
	if OS.get_process_exit_code(process.pid) != 0 or bytes.is_empty():
		push_error("%s cannot compile %s: %s" % [program, sheet, complaint.strip_edges()])
		return []
	return bytes


static func _read_all(pipe: FileAccess) -> PackedByteArray:
	var bytes: PackedByteArray = []
	var chunk: PackedByteArray = pipe.get_buffer(CHUNK)
	while not chunk.is_empty():
		bytes.append_array(chunk)
		chunk = pipe.get_buffer(CHUNK)
	return bytes
