//! The stand-up that writes itself.

use crate::harness::{Home, TODAY, has, lacks};

fn first_line(home: &Home, flags: &[&str]) -> String {
    home.ok(&[&["report"], flags].concat()).lines().next().unwrap().into()
}

#[test]
fn a_mondays_report() {
    let home = Home::new();
    home.put("scratchpad/daily-template.md", "## Plan\n- drink water\n");
    home.put_day("2026-04-20", "## Project: ledger\n- [x] fix rounding (done 2026-05-01)\n- [ ] write the guide\n");
    home.put_day("2026-04-30", "- [x] too early\n- also too early\n");
    let token = format!("ghp_{}", "a1".repeat(18));
    let friday = format!(
        "## Project: ledger\n- [x] fix rounding\n- Decided: round at checkout\n- Next: out of date\n```\ncode\n```\n\
         ## Project: site\n- [-] a dark theme\n- [ ] renew the domain\n  - a detail\n- rotated {token}\n- Blocked: DNS access\n\
         ## Plan\n- drink water\n- met the auditors\n"
    );
    home.put_day("2026-05-01", friday);
    home.put_day("2026-05-02", "- [ ] buy flowers\n- Reminder: call Mum\n");
    home.put_day(TODAY, "## Project: ledger\n### importer\n- reads UTF-16 now\n- [x] tag 1.2 ✅ 2026-05-04 ^ab12\n## General\n- met the auditors\n");
    home.put_day("2026-05-08", "## Project: site\n- launch at 10:00\n");
    home.put_day("2026-05-19", "- too far ahead\n");
    let before = home.files();
    insta::assert_snapshot!(home.ok(&["report"]));
    assert!(home.files() == before);

    let site = home.json(&["report", "--project", "SITE", "--json"]);
    assert_eq!((site["projects"].as_array().unwrap().len(), &site["since"]), (1, &"2026-05-01".into()));
    assert_eq!(site["projects"][0]["open"][0]["id"], crate::open_items::id(&home, "renew the domain"));
    let past = home.ok(&["report", "--since", "-4", "--until", "-4"]);
    has(&past, &["# Thursday 2026-04-30\n", "- too early\n", "**Open**\n- fix rounding, since Apr 20"]);
    lacks(&past, &["Coming up", "auditors"]);
}

#[test]
fn it_starts_at_the_last_earlier_day_that_had_work() {
    let home = Home::new();
    assert_eq!(home.ok(&["report"]), "# Monday 2026-05-04\n\nNothing to report.\n");
    home.put_day("2026-04-29", "- fixed the parser\n");
    home.put_day("2026-04-30", "- [ ] only a plan\n");
    home.put_day("2026-05-03", "- Mum's birthday\n");
    has(&first_line(&home, &[]), &["# Wednesday 2026-04-29 to Monday"]);
    home.put_day("2026-04-30", "- [x] only a plan (done 2026-05-01)\n");
    has(&first_line(&home, &[]), &["# Friday"]);
    home.put_day("2026-05-02", "- [x] mend the outage\n");
    has(&first_line(&home, &[]), &["# Saturday"]);
    assert_eq!(home.cli(&["report", "--since", "tomorrow"]).code, Some(2));
}

#[test]
fn what_is_left_out_is_told_to_the_sender_alone() {
    let home = Home::new();
    home.put_day("2026-01-01", "- [ ] long ago\n");
    (1..=14).for_each(|day| home.put_day(&format!("2026-02-{day:02}"), "- [x] a chore\n"));
    home.put_day(TODAY, (1..=11).map(|number| format!("- looked into problem number {number}\n")).collect::<String>());
    let run = home.cli(&["report"]);
    has(&run.stderr, &["3 more notes; --json", "1 older open item; `scratchpad open --all`"]);
    lacks(&run.stdout, &["scratchpad", "number 3"]);
    assert_eq!(home.json(&["report", "--json"])["projects"][0]["worked_on"].as_array().unwrap().len(), 11);
}
