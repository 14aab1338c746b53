@tool
extends EditorPlugin
## Adds the importer and its setting, and imports a sheet again when its rules change.

const Importer := preload("importer.gd")
const ImportRecord := preload("import_record.gd")

const SECONDS_BETWEEN_LOOKS: float = 1.0
const NO_PROGRAM: String = (
	"The program `crawlspace` is not found, so each sheet stays as it was last imported. "
	+ "See Crawlspace > Import > Program in the Editor Settings."
)

var _record: ImportRecord
var _importer: Importer
var _is_importing: bool = false
var _has_warned: bool = false


func _enter_tree() -> void:
	_add_settings()
	_record = ImportRecord.new()
	_importer = Importer.new()
	_importer.record = _record
	add_import_plugin(_importer)

	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	files.resources_reimporting.connect(_note_importing.bind(true).unbind(1))
	files.resources_reimported.connect(_note_importing.bind(false).unbind(1))
	# This comes at the end of the first scan, which is all that `godot --import` waits for.
	files.sources_changed.connect(_import_stale_sheets.unbind(1))
	var timer: Timer = Timer.new()
	timer.timeout.connect(_look_again)
	add_child(timer)
	timer.start(SECONDS_BETWEEN_LOOKS)


func _exit_tree() -> void:
	remove_import_plugin(_importer)


## It can be set for the project, and for one person's editor.
func _add_settings() -> void:
	var about: Dictionary = {
		"name": Importer.SETTING, "type": TYPE_STRING, "hint": PROPERTY_HINT_GLOBAL_FILE
	}
	if not ProjectSettings.has_setting(Importer.SETTING):
		ProjectSettings.set_setting(Importer.SETTING, "")
	ProjectSettings.set_initial_value(Importer.SETTING, "")
	ProjectSettings.set_as_basic(Importer.SETTING, true)
	ProjectSettings.add_property_info(about)
	var settings: EditorSettings = EditorInterface.get_editor_settings()
	if not settings.has_setting(Importer.SETTING):
		settings.set_setting(Importer.SETTING, "")
	settings.add_property_info(about)


func _note_importing(is_importing: bool) -> void:
	_is_importing = is_importing


func _look_again() -> void:
	if not EditorInterface.get_resource_filesystem().is_scanning():
		_import_stale_sheets()


func _import_stale_sheets() -> void:
	if _is_importing:
		return
	var program: String = Importer.find_program()
	if not FileAccess.file_exists(program):
		if not _has_warned:
			push_warning(NO_PROGRAM)
		_has_warned = true
		return
	var stale: PackedStringArray = _record.stale_sheets(program)
	if not stale.is_empty():
		EditorInterface.get_resource_filesystem().reimport_files(stale)
