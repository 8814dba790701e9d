//! Several machines: conflict copies, git's markers, and `merge`.

use serde_json::json;

use crate::harness::{CLI, Clones, Home, TODAY, has, lacks, run};

const COPIES: [&str; 3] = [
    "2026-05-04.sync-conflict-20260504-101500-ABCDEFG",
    "2026-05-04 (conflicted copy)",
    "2026-05-04 (Ana's conflicted copy 2026-05-05)",
];
const MARKED: &str = "- a\n<<<<<<< HEAD\n- [ ] ship\n- mine\n=======\n- [x] ship\n- theirs\n>>>>>>> laptop\n";

#[test]
fn a_copy_is_reported_and_folded_in() {
    for copy in COPIES {
        let home = Home::new();
        home.put_day(TODAY, "- a\r\n- [ ] ship\r\n- mine\r\n");
        home.put_day(copy, "- a\n- [x] ship\n- theirs\n");
        has(&home.block(), &[copy, "scratchpad merge"]);
        home.ok(&["merge"]);
        assert_eq!(home.day(TODAY), "- a\r\n- [x] ship\r\n- mine\r\n- theirs\r\n");
        assert!(!home.day_path(copy).exists());
        lacks(&home.block(), &["conflict"]);
        has(&home.ok(&["history"]), &[copy, "-- theirs", "-- [ ] ship"]);
    }
}

#[test]
fn a_copy_that_adds_nothing_or_has_no_day_is_still_kept_in_history() {
    for day in [Some("- a\n- b\n"), None] {
        let home = Home::new();
        day.inspect(|day| home.put_day(TODAY, day));
        home.put_day(COPIES[0], "- a\n");
        home.ok(&["merge"]);
        assert_eq!(home.day(TODAY), day.unwrap_or("- a\n"));
        has(&home.ok(&["history"]), &[COPIES[0]]);
    }
}

#[test]
fn markers_allow_only_appends_until_merged() {
    let home = Home::new();
    home.put_day(TODAY, MARKED);
    has(&home.block(), &["git conflict markers in 2026-05-04"]);
    let mut server = home.server();
    for refusal in [server.replace("x"), server.edit("mine", "x")] {
        has(&refusal.unwrap_err(), &["scratchpad merge"]);
    }
    server.append("- meanwhile").unwrap();
    home.ok(&["merge"]);
    assert_eq!(home.day(TODAY), "- a\n- [x] ship\n- mine\n- theirs\n\n- meanwhile\n");
    home.ok(&["undo"]);
    assert_eq!(home.day(TODAY), format!("{MARKED}\n- meanwhile\n"));
}

#[test]
fn condensed_lines_stay_away_whichever_side_the_sync_tool_chose() {
    for condensed_side_won in [true, false] {
        let home = Home::new();
        home.put_day(TODAY, "- long one\n- long two\n");
        home.server().replace("- short").unwrap();
        let (condensed, stale) = (home.day(TODAY), "- long one\n- long two\n- theirs\n".to_owned());
        let (day, copy) = if condensed_side_won { (condensed, stale) } else { (stale, condensed) };
        home.put_day(TODAY, day);
        home.put_day(COPIES[0], copy);
        has(&home.cli(&["merge"]).stderr, &["Left out 2 lines"]);
        let mut lines: Vec<String> = home.day(TODAY).lines().map(Into::into).collect();
        lines.sort();
        assert_eq!(lines, ["- short", "- theirs"]);
    }
}

#[test]
fn a_line_written_again_after_it_was_removed_stays() {
    for removal in ["- keep\n- short", "- keep", ""] {
        let home = Home::new();
        home.put_day(TODAY, "- keep\n- again\n");
        let mut server = home.server();
        server.replace(removal).unwrap();
        home.put_day(COPIES[0], home.day(TODAY) + "- theirs\n");
        server.append("- again").unwrap();
        home.ok(&["merge"]);
        has(&home.day(TODAY), &["- again", "- theirs"]);
    }
}

#[test]
fn with_only_under_a_copy_whose_diary_differs_is_left_to_the_person() {
    let home = Home::with_config("only_under = \"Pad\"");
    home.put_day(TODAY, "private\n## Pad\n- mine\n");
    home.put_day(COPIES[0], "private too\n## Pad\n- theirs\n");
    home.put_day(COPIES[1], "private\n## Pad\n- third\n");
    lacks(&home.block(), &[".md"]);
    has(&home.cli(&["merge"]).stderr, &["Kept", COPIES[0]]);
    assert_eq!(home.day(TODAY), "private\n## Pad\n- mine\n- third\n- theirs\n");
    assert_eq!((home.day(COPIES[0]).as_str(), home.day_path(COPIES[1]).exists()), ("private too\n## Pad\n", false));
    lacks(&(home.block() + &home.ok(&["history"])), &["private", "scratchpad merge"]);
}

#[test]
fn a_copy_that_cannot_be_decoded_is_left_alone() {
    let home = Home::new();
    home.put_day(TODAY, "- a\n");
    home.put_day(COPIES[0], b"- caf\xe9\n");
    let run = home.cli(&["merge"]);
    has(&run.stderr, &["not valid UTF-8"]);
    assert_eq!((run.code, home.day(TODAY).as_str(), home.day_path(COPIES[0]).exists()), (Some(1), "- a\n", true));
}

#[cfg(unix)]
#[test]
fn two_git_clones_converge_through_the_documented_recipe() {
    let clones = Clones::new();
    let (desk, laptop, sync) = (&clones.desk, &clones.laptop, || clones.sync());
    desk.ok(&["add", "- [ ] ship\n- long story"]);
    laptop.ok(&["add", "- from the laptop"]);
    sync();
    assert_eq!(desk.day(TODAY), "- from the laptop\n- [ ] ship\n- long story\n");

    laptop.server().replace("- from the laptop\n- [ ] ship\n- short").unwrap();
    desk.server().write(json!({"mode": "edit", "old": "[ ]", "content": "[x]"})).unwrap();
    desk.ok(&["add", "- from the desk"]);
    sync();
    assert_eq!(desk.day(TODAY), "- from the laptop\n- [x] ship\n- short\n\n- from the desk\n");
    assert_eq!(desk.day(TODAY), laptop.day(TODAY));
}

#[test]
fn a_line_that_was_only_deleted_stays_away_too() {
    let home = Home::new();
    home.put_day(TODAY, "- a\n- noise\n");
    home.server().replace("- a").unwrap();
    home.put_day(COPIES[0], "- a\n");
    home.put_day(TODAY, "- a\n- noise\n- theirs\n");
    has(&home.ok(&["context", "today"]), &[COPIES[0]]);
    home.ok(&["merge"]);
    assert_eq!(home.day(TODAY), "- a\n- theirs\n");
}

#[cfg(unix)]
#[test]
fn the_recipe_stops_at_markers_that_merge_cannot_fold() {
    let clones = Clones::new();
    clones.desk.ok(&["add", "- start"]);
    clones.sync();
    clones.desk.ok(&["add", "```sh\nmake deploy\n```"]);
    clones.laptop.ok(&["add", "```sh\nmake test\n```"]);
    assert_eq!([&clones.desk, &clones.laptop, &clones.laptop].map(Clones::run_recipe), [true, false, false]);
    clones.laptop.put_day(TODAY, "- start\n- by hand\n");
    clones.sync();
    assert_eq!(clones.desk.day(TODAY), "- start\n- by hand\n");
}

#[test]
fn nobody_is_sent_to_merge_what_it_would_refuse() {
    let home = Home::with_config("only_under = \"Pad\"");
    home.put_day(TODAY, "<<<<<<< HEAD\n## Pad\n- a\n=======\ndiary\n## Pad\n- b\n>>>>>>> other\n");
    let mut server = home.server();
    let doctor = run(home.command(CLI).env("PATH", "").arg("doctor"), b"").stdout;
    for text in [home.block(), server.read("").unwrap(), server.replace("- c").unwrap_err(), doctor] {
        has(&text, &["resolve it in an editor"]);
        lacks(&text, &["scratchpad merge", "diary"]);
    }
    lacks(&home.cli(&["merge"]).stderr, &["Nothing to merge"]);
}

#[cfg(unix)]
#[test]
fn a_line_that_another_machine_wrote_again_stays() {
    let clones = Clones::new();
    let (desk, laptop) = (&clones.desk, &clones.laptop);
    desk.ok(&["add", "- start\n- [ ] call the bank"]);
    desk.server().edit("- [ ] call the bank\n", "").unwrap();
    clones.sync();
    laptop.ok(&["add", "- [ ] call the bank"]);
    desk.ok(&["add", "- another"]);
    let (ours, theirs) = (desk.day(TODAY), laptop.day(TODAY));
    assert_eq!([laptop, desk, laptop].map(Clones::run_recipe), [true; 3]);
    for home in [desk, laptop] {
        assert_eq!(home.day(TODAY), "- start\n\n- another\n\n- [ ] call the bank\n");
    }

    // The same by a conflict copy, where nothing proves anything.
    desk.put_day(TODAY, ours);
    desk.put_day(COPIES[0], theirs);
    has(
        &desk.cli(&["merge"]).stderr,
        &["Kept 2 lines that only one version had", "written again: - [ ] call the bank"],
    );
    has(&desk.day(TODAY), &["- another", "- [ ] call the bank"]);
}

#[cfg(unix)]
#[test]
fn by_git_condensed_lines_stay_away_whichever_machine_merges() {
    for (config, frame) in [("", ""), ("only_under = \"Pad\"", "diary\n## Pad\n")] {
        let clones = Clones::new();
        let (desk, laptop) = (&clones.desk, &clones.laptop);
        [desk, laptop].iter().for_each(|home| home.set_config(config));
        desk.put_day(TODAY, format!("{frame}- long one\n- [ ] ship\n- long two\n"));
        clones.sync();
        desk.put_day(TODAY, format!("{frame}- short\n"));
        laptop.put_day(TODAY, format!("{frame}- long one\n- [x] ship\n- long two\n- new\n"));
        clones.sync();
        assert_eq!(desk.day(TODAY), format!("{frame}- [x] ship\n- new\n- short\n"));
    }
}

#[cfg(unix)]
#[test]
fn a_removed_line_stays_away_when_git_takes_its_heading_out_of_the_conflict() {
    let clones = Clones::new();
    let (desk, laptop) = (&clones.desk, &clones.laptop);
    desk.put_day(TODAY, "## Plan\n\n- old\n");
    clones.sync();
    desk.put_day(TODAY, "- short\n\n## Log\n\n- logged\n");
    laptop.put_day(TODAY, "## Plan\n\n- old\n\n- new\n");
    clones.sync();
    assert_eq!(desk.day(TODAY), "- short\n\n- new\n\n## Log\n\n- logged\n");
}

#[cfg(unix)]
#[test]
fn a_removed_line_that_is_appended_again_inside_the_conflict_stays() {
    let clones = Clones::new();
    let (desk, laptop) = (&clones.desk, &clones.laptop);
    desk.put_day(TODAY, "- old\n- a\n- b\n- c\n- d\n");
    clones.sync();
    desk.put_day(TODAY, "- a\n- b\n- c\n- d\n## Desk\n- 1\n");
    laptop.put_day(TODAY, "- old\n- a\n- b\n- c\n- d\n## Plan\n- 2\n## Log\n- 3\n");
    assert!(Clones::run_recipe(desk));
    assert!(!Clones::run(laptop, "cd scratchpad; git commit -qam notes; git pull -q --no-rebase"));
    laptop.ok(&["add", "--heading", "Plan", "- old"]);
    clones.sync();
    has(&desk.day(TODAY), &["- old"]);
}

#[test]
fn without_git_markers_are_folded_and_every_line_stays() {
    let home = Home::new();
    home.put("scratchpad/.git/HEAD", "");
    home.put_day(TODAY, MARKED);
    let merge = run(home.command(CLI).env("PATH", home.path()).arg("merge"), b"");
    has(&merge.stderr, &["Kept 2 lines"]);
    assert_eq!((merge.code, home.day(TODAY).as_str()), (Some(0), "- a\n- [x] ship\n- mine\n- theirs\n"));
}

#[test]
fn a_condense_is_still_known_after_appends_but_one_changed_word_proves_nothing() {
    for (old, merged) in [("- one\n- two\n", ""), ("- one\n", "- one\n")] {
        let home = Home::new();
        home.put_day(TODAY, old);
        home.server().replace("- short").unwrap();
        home.ok(&["add", "- later"]);
        home.put_day(COPIES[0], format!("{old}- theirs\n"));
        home.ok(&["merge"]);
        assert_eq!(home.day(TODAY), format!("- short\n\n- later\n{merged}- theirs\n"));
    }
}

#[test]
fn forgetting_something_else_costs_no_line() {
    for other_day in [TODAY, "2026-05-01"] {
        let home = Home::new();
        home.ok(&["add", "- keep\n- again"]);
        home.server().replace("- keep").unwrap();
        home.put_day(COPIES[0], home.day(TODAY));
        home.ok(&["add", "- again"]);
        home.ok(&["add", "--date", other_day, "--", "- hunter2"]);
        home.ok(&["forget", "--yes", "hunter2"]);
        home.ok(&["merge"]);
        has(&home.day(TODAY), &["- again"]);
    }
}

#[cfg(unix)]
#[test]
fn two_machines_that_each_start_a_project_keep_general_last() {
    let section = |name: &str| format!("## Project: {name}\n### Log\n- done\n- in {name}\n\n");
    for start in ["", "- start\n\n"] {
        let clones = Clones::new();
        if !start.is_empty() {
            clones.desk.put_day(TODAY, start);
            clones.sync();
        }
        let [desk, laptop] = ["a", "b"].map(|name| format!("{start}{}## General\n- from {name}\n", section(name)));
        clones.desk.put_day(TODAY, &desk);
        clones.laptop.put_day(TODAY, &laptop);
        clones.sync();
        let by_copy = Home::new();
        by_copy.put_day(TODAY, laptop);
        by_copy.put_day(COPIES[0], desk);
        by_copy.ok(&["merge"]);
        let expected = format!("{start}{}{}## General\n- from b\n- from a\n", section("b"), section("a"));
        for home in [&clones.desk, &by_copy] {
            assert_eq!(home.day(TODAY).replace("\n\n", "\n"), expected.replace("\n\n", "\n"));
        }
    }
}

#[test]
fn merge_clears_away_what_killed_writes_left() {
    let home = Home::new();
    home.ok(&["add", "- a"]);
    for kept in ["mine.scratchpad-tmp", "inner/.scratchpad/format", "inner/.2026-05-01.md.scratchpad-tmp"] {
        home.put(home.pad().join(kept), "1");
    }
    let before = home.files();
    for left in [".2026-05-01.md", "2026/05/.01.md", "memory/weeks/.2026-W18.md", ".scratchpad/log/.1.json"] {
        home.put(home.pad().join(format!("{left}.scratchpad-tmp")), "half");
    }
    home.ok(&["merge"]);
    assert_eq!(home.files(), before);
}

#[cfg(unix)]
#[test]
fn a_task_that_is_added_again_stays_beside_its_ticked_twin_whichever_machine_merges() {
    for (start, is_desk_first) in [("[ ]", true), ("[ ]", false), ("[x]", true), ("[x]", false)] {
        let clones = Clones::new();
        let (desk, laptop) = (&clones.desk, &clones.laptop);
        desk.put_day(TODAY, format!("- {start} review\n- mid\n"));
        clones.sync();
        desk.put_day(TODAY, "- [x] review\n- mid\n- other\n");
        laptop.ok(&["add", "- [ ] review"]);
        assert!(is_desk_first || Clones::run_recipe(laptop));
        clones.sync();
        for home in [desk, laptop] {
            has(&home.day(TODAY), &["- [x] review\n- mid\n", "- [ ] review\n", "- other\n"]);
        }
    }
}
