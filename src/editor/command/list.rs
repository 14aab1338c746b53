//! The list of commands. To add one, write its handler under `handlers/` and give it a line here:
//!
//! ```text
//! /// What it does, for the help page and the manual.
//! "name" Variant(parameter: Type, ...) => module::handler, Edit;
//! ```
//!
//! The parameters' types decide how the line is parsed, and make its usage text and its completion.
//! `Edit` marks a command that `repeat` does again. A group `reads_faults` if its commands need
//! every check to have finished.

/// Hands the list to another macro. One declares [`Command`](super::Command) from it, and one calls
/// the handlers.
macro_rules! with_commands {
    ($user:ident) => {
        $user! {
            "Moving", reads_faults: false {
                /// Move the cursor, which may go past the edge.
                "go" Go(direction: Direction, squares: Option<Count>) => moving::go;
                /// Jump to X,Y or to the thing with that id, and clear the selection. Typing only
                /// `:X,Y` does the same.
                "goto" Goto(place: PlaceArg) => moving::goto;
                /// Go to another floor.
                "floor" Floor(floor: FloorStep) => moving::floor;
                /// Jump to a thing by its name, id, kind, note or fields.
                "find" Find => moving::find;
                /// While you are pointing, choose this square.
                "confirm" Confirm => pointing::confirm;
                /// Clear the selection, or leave the mode.
                "back" Back => moving::back;
            }
            "Drawing", reads_faults: false {
                /// Paint floor, rock, water, crawl, narrow, air or a ramp pointing uphill, and make
                /// that the brush. If you paint past the edge, the floor grows.
                "paint" Paint(terrain: Terrain) => draw::paint, Edit;
                /// Move and paint with the brush.
                "stroke" Stroke(to: StrokeTo) => draw::stroke, Stroke;
                /// Paint the selection, or the cursor's square, with the brush.
                "rect" Rect => draw::rect, Edit;
                /// Make the selection a room. With no selection, point at the room's far corner.
                /// The room gets walls, but keeps its doorways.
                "room" Room => draw::room, Edit;
                /// Paint a line with the brush, in such a way that a walker can follow it.
                "line" Line(to: Option<Square>) => draw::line, Edit;
                /// Paint this square with the brush, and all the squares like it that are joined to
                /// it.
                "fill" Fill(terrain: Option<Terrain>) => draw::fill, Edit;
                /// Dig a corridor, with ramps if its ends differ in height, and a door on its first
                /// door site. A preview follows the cursor until you press Enter.
                "dig" Dig(to: Option<Square>) => draw::dig, Edit;
                /// Choose the brush without painting.
                "brush" Brush(terrain: Option<Terrain>) => draw::brush;
                /// Take the brush, with its height and ceiling, from the map.
                "pick" Pick => draw::pick;
            }
            "Thin walls", reads_faults: false {
                /// Enter wall mode, or leave it. With a selection, draw a thin wall round that.
                "wall-mode" WallMode => walls::mode;
                /// Draw the thin wall on one side of the square or the selection, or rub it out if
                /// it is there. In wall mode, the pen goes to that side.
                "wall" Wall(side: Direction, state: Option<WallState>) => walls::wall, Edit;
                /// Put the pen down, or lift it. Moving then draws the wall on the pen's side, or
                /// rubs it out, or tunnels through the walls in the way.
                "pen" Pen(tip: PenTip) => walls::pen, Stroke;
                /// Turn the pen to one side of the square, or else to the next side.
                "turn-pen" TurnPen(side: Option<Direction>) => walls::turn_pen, Stroke;
                /// Move the pen.
                "trace" Trace(direction: Direction) => walls::trace, Stroke;
                /// Draw thin walls round the selection or on all its edges, or rub them all out.
                "walls" Walls(spread: WallSpread) => walls::in_selection, Edit;
                /// Place a door in one edge of the square, or give the door there the next rule.
                "door-in" DoorIn(side: Direction) => doors::in_edge, Edit;
            }
            "Heights", reads_faults: false {
                /// Raise the floor and its ceiling, by 0.5 m unless you give a length.
                "raise" Raise(by: Option<Length>) => levels::raise, Edit;
                /// Lower the floor and its ceiling.
                "lower" Lower(by: Option<Length>) => levels::lower, Edit;
                /// Raise the floor, and leave the ceiling where it is.
                "raise-floor" RaiseFloor(by: Option<Length>) => levels::raise_floor, Edit;
                /// Lower the floor, and leave the ceiling where it is.
                "lower-floor" LowerFloor(by: Option<Length>) => levels::lower_floor, Edit;
                /// Raise the ceiling.
                "raise-ceiling" RaiseCeiling(by: Option<Length>) => levels::raise_ceiling, Edit;
                /// Lower the ceiling.
                "lower-ceiling" LowerCeiling(by: Option<Length>) => levels::lower_ceiling, Edit;
                /// Type the height and the ceiling in metres.
                "levels" Levels(change: Pairs<LevelChange>) => levels::levels, Edit;
                /// Set the floor's height. You can write 2.5, 2,5 or 2.5m.
                "height" Height(height: Rest<Length>) => levels::height, Edit;
                /// Set the clear height over the floor, or open it with `sky`.
                "ceiling" Ceiling(ceiling: Rest<Ceiling>) => levels::ceiling, Edit;
            }
            "Things", reads_faults: false {
                /// Place a door. In a wall, this also cuts the doorway. Anywhere on the span of a
                /// door, it gives that door the next rule. In wall mode, it goes in the pen's edge.
                "door" Door => doors::place_or_cycle, Edit;
                /// Place a secret door. On a door, make that door secret, or plain again.
                "secret-door" SecretDoor => doors::secret, Edit;
                /// Build the door across the other axis. A door in an edge goes to the next edge.
                "turn" Turn => doors::turn, Edit;
                /// Place a thing. Lists are comma-separated, and text may be quoted. A switch that
                /// is placed on a wall hangs there.
                "place" Place(kind: Option<KindName>, is_guided: Guided, keys: Option<ThingKeys>) => things::place, Edit;
                /// Edit the thing in a form.
                "edit" Edit => things::edit;
                /// Change the thing's keys. An empty value removes the key. props.NAME=VALUE sets a
                /// prop, and kind=KIND changes the thing's kind. A single key needs no `=`, as in
                /// `set release.shuts gate`.
                "set" Set(keys: ThingKeys) => things::set, Edit;
                /// Put one monster, door rule or type of key in the place of another, in the
                /// selection or else in the whole sheet, as in `replace ogre troll`. If OLD is the
                /// name of more than one of those, the last word says which you mean.
                "replace" Replace(old: OldName, new: NewName, sort: Option<NameSort>) => replacing::replace, Edit;
                /// Delete the thing, or the things in the selection.
                "delete" Delete => things::delete, Edit;
                /// Pick up the thing, or the selected squares, and point at where they go.
                "grab" Grab => things::grab;
                /// Move the thing, or the things in the selection.
                "move" Move(place: PlaceArg) => things::move_to, Edit;
                /// Choose the next thing on this square, for commands to act on.
                "cycle" Cycle => things::cycle;
            }
            "Links", reads_faults: false {
                /// Link the thing to one that you point at. This joins a trigger to a gate, a key
                /// to its door, or a field to what it names. It also says where stairs, a pit or a
                /// teleporter lead. Any other thing gets a link in its note. If you give a PLACE, a
                /// door and a trigger are linked as by `wire waits`. If several triggers are
                /// selected, this offers the puzzles that they could make.
                "connect" Connect(place: Option<PlaceArg>) => links::connect, Edit;
                /// Wire the thing to the one at a place, or remove that wire if it is there. Either
                /// thing may be the trigger. WIRE is an action such as `opens` or `release.shuts`,
                /// or else `holds`, `waits`, `order`, `unlocks`, `fills` or `gives`.
                "wire" Wire(wire: WireChoice, place: PlaceArg) => wires::wire, Edit;
                /// Jump along a link to or from the thing, or through an exit to another sheet.
                "follow" Follow => links::follow;
                /// Open the sheet that the exit leads to, with the cursor where the party arrives.
                "follow-exit" FollowExit => links::follow_exit;
                /// Change an id, and every link to it.
                "rename" Rename(old: OldId, new: Id) => links::rename, Edit;
                /// Save, and mend the other sheets in the folder that still name a thing by its
                /// old id.
                "relink" Relink(old: OldId, new: Id) => links::relink;
            }
            "Puzzles", reads_faults: false {
                /// Have the trigger open a gate for N moves, through a new timer.
                "timed-door" TimedDoor(gate: GateArg, moves: Option<Count>) => puzzles::timed_door, Edit;
                /// Place a socket that takes the key, and holds a gate open while it is full. It
                /// goes just before the gate, unless you give its square.
                "socket-door" SocketDoor(gate: GateArg, square: Option<Square>) => puzzles::socket_door, Edit;
                /// Have a gate open as soon as N of the triggers are on together, through a new
                /// counter. If you name no triggers, it takes the selected ones.
                "any-of" AnyOf(needs: Count, gate: Option<GateArg>, triggers: Vec<TriggerArg>) => trigger_groups::any_of, Edit;
                /// Have a gate open once the triggers have acted in this order, through a new
                /// sequence. With no arguments, point at each trigger and then at the gate.
                "in-order" InOrder(gate: Option<GateArg>, triggers: Vec<TriggerArg>) => trigger_groups::in_order, Edit;
                /// Say the whole of the puzzle that the thing is part of.
                "puzzle" Puzzle => puzzles::describe;
            }
            "Selections and history", reads_faults: false {
                /// Select a rectangle, by moving or by giving its corners. `same` selects the room
                /// under the cursor. Later commands act on the selection.
                "select" Select(first: Option<SelectFrom>, second: Option<Square>) => blocks::select;
                /// Add a floor to the selection, or all floors if you give no number. Changing
                /// floor while you select also adds a floor. The floors are copied, moved and
                /// turned together.
                "select-floors" SelectFloors(floor: Option<Count>) => blocks::select_floors;
                /// Copy the squares with their heights and things.
                "copy" Copy => blocks::copy;
                /// Copy the squares, and leave rock in their place.
                "cut" Cut => blocks::cut, Edit;
                /// Paste with the top left corner at the cursor. The copies get new ids, and the
                /// links among them use those ids.
                "paste" Paste => blocks::paste, Edit;
                /// Mirror the selection, or else the clipboard. The axis x swaps east and west.
                "flip" Flip(axis: Axis) => blocks::flip, Edit;
                /// Turn the selection, or else the clipboard, clockwise. Ramps and doors turn with
                /// it.
                "rotate" Rotate => blocks::rotate, Edit;
                /// Choose a stamp from a menu and point at where it goes. If you give a name, that
                /// stamp is placed with its top left corner here.
                "stamp" Stamp(name: Option<Rest<Title>>) => stamps::stamp, Edit;
                /// Keep the selection as a stamp, in the project's `stamps` folder.
                "keep-stamp" KeepStamp(name: Option<Rest<Title>>) => stamps::keep;
                /// Do the last edit again, here.
                "repeat" Repeat => run::repeat;
                /// Take back the last change, whatever made it. A stroke is one change.
                "undo" Undo => blocks::undo;
                /// Make the change that you undid again.
                "redo" Redo => blocks::redo;
            }
            "Faults", reads_faults: true {
                /// Go to the next fault, worst first.
                "next" Next => faults::next;
                /// Go to the previous fault.
                "previous" Previous => faults::previous;
                /// Apply the fix that the message names, whether it is safe or not. If there is a
                /// selection, also apply the safe fixes in it.
                "fix" Fix => faults::fix, Edit;
                /// Silence this fault's check on its square.
                "allow" Allow(code: Option<CheckCode>) => faults::allow, Edit;
                /// Show the faults that follow from others, or fold them away again.
                "unfold" Unfold => faults::unfold;
                /// List every fault. You can search the list and jump to a fault.
                "faults" Faults => faults::list;
                /// Step through a soft-lock, a failed expectation, or the monster's route. On an
                /// optional pack, step through the way round it.
                "replay" Replay => faults::replay;
                /// Show who can pass the door, crawl or narrow passage here, or each one in the
                /// sheet.
                "fit" Fit(scope: Option<FitScope>) => faults::fit;
                /// Apply every safe fix, as one change. A safe fix cannot change what you meant.
                "fix-all" FixAll => faults::fix_all, Edit;
                /// List and visit only the faults that match. With no argument, show all faults
                /// again.
                "filter" Filter(filter: Option<FaultFilter>) => faults::filter;
                /// Say what a check means.
                "explain" Explain(code: Option<CheckCode>) => faults::explain;
            }
            "How it plays", reads_faults: false {
                /// Show the fights, rests and loot along a short winning play, as you draw.
                "pace" Pace => pacing::pace;
                /// Go to a row of the pace. If the panel is shut, this opens it.
                "pace-row" PaceRow(row: RowStep) => pacing::go_to_row;
                /// Shade where the party is safe from the pack, and show the nearest such square and
                /// what stops each monster.
                "refuge" Refuge(pack: Option<PlaceArg>) => pacing::refuge;
                /// Find a way from the start to an exit that never meets the thing, and replay it.
                "way-round" WayRound(thing: Option<PlaceArg>) => solving::way_round;
                /// Expect that every play meets FIRST before THEN. Each is a PLACE. With no THEN,
                /// point at it. With neither, choose what to expect of the thing from a menu.
                "expect-order" ExpectOrder(first: Option<FirstArg>, then: Option<ThenArg>) => precedence::expect_order, Edit;
                /// Expect that the thing cannot be skipped. This adds an expectation for each exit.
                "expect-forced" ExpectForced(thing: Option<PlaceArg>) => precedence::expect_forced, Edit;
            }
            "Working with others", reads_faults: false {
                /// Mark and list what differs from the last commit, as you draw.
                "changes" Changes => team::changes;
                /// Take one side of the merge conflict here, for its whole patch or for the
                /// selected squares. `square` takes only this square, and `all` takes every
                /// conflict in the sheet. `both` keeps two versions of a thing or a floor.
                "resolve" Resolve(side: Resolution, scope: Option<ResolveScope>) => team::resolve, Edit;
            }
            "Monster mode", reads_faults: false {
                /// Enter monster mode, and put the monster on the cursor's square.
                "monster" Monster(name: Option<MonsterName>) => monster::monster;
                /// Change to the next larger or smaller monster.
                "change-monster" ChangeMonster(to: Option<Neighbour>) => monster::change;
                /// Aim the monster at the cursor's square, or at a place.
                "goal" Goal(place: Option<PlaceArg>) => monster::goal;
                /// Open or shut the door or cover, for the monster only.
                "gate" Gate(id: Option<ThingId>) => monster::gate;
                /// Show the monster's shortest route beside its straight line. In a chase, make the
                /// monsters follow their shortest routes.
                "route" Route => monster::route;
                /// Shade every square that the monster can reach.
                "reach" Reach => monster::reach;
                /// Expect that the monster can or cannot get to its goal. With no argument, expect
                /// whichever is true now. The checks test that from then on.
                "expect" Expect(claim: Option<Claim>) => expects::expect, Edit;
                /// Remove an expectation.
                "unexpect" Unexpect(number: Option<Count>) => expects::unexpect, Edit;
            }
            "Stepping and the chase", reads_faults: true {
                /// Step the monster or the replay forward. In a chase, wait a turn.
                "step" Step => stepping::step;
                /// Take a step back. While you point out an order, take its last trigger out.
                "step-back" StepBack => stepping::step_back;
                /// Skip to where the monster or the replay ends.
                "step-last" StepLast => stepping::step_last;
                /// Play or pause.
                "play" Play => stepping::play;
                /// Walk the party from the cursor's square, while every pack that it has not fought
                /// heads for it.
                "chase" Chase => chasing::chase;
                /// In a chase, move the party.
                "flee" Flee(direction: Direction) => chasing::flee;
                /// In a chase, take the stairs.
                "climb" Climb => chasing::climb;
                /// In a chase, pull the switch, or fill or empty the socket. Where a square has
                /// several, choose one, or give its number in the file.
                "pull" Pull(number: Option<Count>) => chasing::pull;
                /// In a chase, pick up the weight.
                "take" Take => chasing::take;
                /// In a chase, leave a weight on the plate.
                "put" Put => chasing::put;
                /// In a chase, list every monster, with where it is and what stops it.
                "monsters" Monsters => chasing::monsters;
                /// Find a way from the start to an exit, and replay it.
                "solve" Solve => solving::solve;
            }
            "First person", reads_faults: false {
                /// Stand the party on the cursor's square and look out, or watch the monster, chase
                /// or replay from inside. Every other command then acts on the square ahead.
                "first-person" FirstPerson => first_person::toggle;
                /// Step forward. In a replay or a monster's walk, take its next step.
                "forward" Forward => first_person::forward;
                /// Step backward. In a replay or a monster's walk, take its last step back.
                "backward" Backward => first_person::backward;
                /// Turn left or right by a quarter of a circle.
                "face" Face(side: Hand) => first_person::face;
                /// Step to the side without turning.
                "sidestep" Sidestep(side: Hand) => first_person::sidestep;
                /// Tilt the view.
                "look" Look(tilt: Tilt) => first_person::look;
            }
            "Floors", reads_faults: false {
                /// Offer the commands below, and every floor, in a menu.
                "floors" Floors => floors::menu;
                /// Add a floor of rock after this one. It has the same size, and is one storey
                /// higher.
                "add-floor" AddFloor(name: Option<Rest<Title>>) => floors::add, Edit;
                /// Change the floor's name, storey or default ceiling.
                "set-floor" SetFloor(change: Pairs<FloorChange>) => floors::set, Edit;
                /// Name the floor.
                "rename-floor" RenameFloor(name: Rest<Title>) => floors::rename, Edit;
                /// Move the floor to another place in the order of floors.
                "move-floor" MoveFloor(to: FloorOrder) => floors::reorder, Edit;
                /// Delete the floor with its things.
                "delete-floor" DeleteFloor => floors::delete, Edit;
                /// Add rock on one side. On the north or the west, everything on the floor shifts,
                /// and so do the floors tied to it.
                "grow" Grow(side: Direction, squares: Count) => floors::grow, Edit;
                /// Insert rows above the cursor, here and on every tied floor. Whatever crosses the
                /// cut stretches.
                "insert-rows" InsertRows(count: Option<Count>) => lines::insert_rows, Edit;
                /// Insert columns to the west of the cursor, in the same way.
                "insert-columns" InsertColumns(count: Option<Count>) => lines::insert_columns, Edit;
                /// Delete the cursor's row or the selected rows, here and on every tied floor. This
                /// never removes a thing. A counter, a sequence or a timer moves out of the way.
                "delete-rows" DeleteRows(count: Option<Count>) => lines::delete_rows, Edit;
                /// Delete the cursor's column or the selected columns, in the same way.
                "delete-columns" DeleteColumns(count: Option<Count>) => lines::delete_columns, Edit;
                /// Remove the rock round the floor, except for a border of one square. This never
                /// removes a thing.
                "crop" Crop => floors::crop, Edit;
                /// Name the sheet.
                "name" Name(name: Option<Rest<Title>>) => floors::name, Edit;
            }
            "The screen", reads_faults: false {
                /// Zoom in to see the heights in metres, or out to see the whole floor.
                "zoom" Zoom(step: ZoomStep) => display::zoom;
                /// Centre the view.
                "centre" Centre => display::centre;
                /// Show every fault's message, only the message at the cursor, or only the marks.
                "messages" Messages(messages: Option<Messages>) => display::messages;
                /// Put the inspector at the side or below the map, or hide it.
                "inspector" Inspector(panel: Option<Panel>) => display::inspector;
                /// Show a section of the floor from the side, or cut it along the other axis.
                "section" Section => display::section;
                /// Show the previous floor faintly, which helps you to line up stairs.
                "ghost" Ghost => display::ghost;
                /// Shade the dungeon by the order in which it unlocks, and list that order.
                "order" Order => display::order;
                /// Type a command. Tab completes a word, and Up brings back an earlier command.
                "prompt" Prompt => display::prompt;
                /// Show the keys and the commands.
                "help" Help => display::help;
                /// Change the theme, by name or by file.
                "theme" Theme(name: Option<ThemeName>) => display::theme;
                /// Draw the whole screen again.
                "redraw" Redraw => display::redraw;
            }
            "Files", reads_faults: false {
                /// Save the sheet, under another name if you give one.
                "write" Write(path: Option<PathBuf>) => files::write;
                /// Quit, asking first if there are changes.
                "quit" Quit => files::quit;
                /// Open a sheet or another tool's map, or start a new sheet.
                "open" Open(path: Option<PathBuf>) => files::open;
                /// Go to the shell. Type `fg` there to come back.
                "suspend" Suspend => files::suspend;
                /// Save and quit.
                "wq" WriteAndQuit(path: Option<PathBuf>) => files::write_and_quit;
                /// Save, even over a file that has changed on disk or is not this sheet's own.
                "write!" ForceWrite(path: Option<PathBuf>) => files::force_write;
                /// Quit, and throw the changes away.
                "quit!" ForceQuit => files::force_quit;
                /// Load the file again. Undo takes that back, and unsaved work is kept for
                /// `recover`.
                "reload" Reload => files::reload;
                /// Start a new sheet.
                "new" New => files::new;
                /// Open a built-in sample.
                "sample" Sample(name: SampleName) => files::sample;
                /// Bring back or delete unsaved work that was interrupted or replaced.
                "recover" Recover(which: Option<RecoverWhich>) => files::recover;
                /// Save, then run the command.
                "saving" Saving(then: Box<Command>) => files::saving;
                /// Run a command that leaves this sheet, without asking about its changes.
                "discarding" Discarding(command: Box<Command>) => run::discarding;
            }
            "Generating, importing and exporting", reads_faults: false {
                /// Open a new dungeon, made from a seed. Its floors start at the size that you
                /// give, and grow if they need to.
                "generate" Generate(options: Pairs<GenerateOptions>) => transfer::generate;
                /// Open another tool's map as a new sheet.
                "import" Import(path: PathBuf, options: Pairs<ImportOptions>) => transfer::import;
                /// Write the sheet for a game or another tool. The file goes beside the sheet
                /// unless you give a path.
                "export" Export(format: Option<ExportFormat>, path: Option<PathBuf>) => transfer::export;
                /// Export even if the file exists already, and even if the sheet has errors.
                "export!" ForceExport(format: Option<ExportFormat>, path: Option<PathBuf>) => transfer::force_export;
                /// Play the sheet in Godot 4 from its start, with the changes that are not saved.
                "godot" Godot => transfer::play_in_godot;
                /// Play the sheet in Godot 4 from the cursor's square.
                "godot-here" GodotHere => transfer::play_in_godot_from_here;
            }
        }
    };
}

pub(in crate::editor) use with_commands;
