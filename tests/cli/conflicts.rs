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
