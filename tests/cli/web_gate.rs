//! Who gets in.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::json;

use super::web_pages::PAGES;
use crate::harness::{Home, Site, TODAY, has, lacks};

const DAILY: &str = "/api/v1/scratch-pads/daily";
const TOKEN_FILE: &str = "web-token";

/// The method and a path of every page, and of every route that the OpenAPI document has.
fn every_route(site: &Site) -> Vec<(String, String)> {
    let document = site.api("/openapi.json");
    let routes = document["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
        let path =
            path.replace("{date}", TODAY).replace("{period}", TODAY).replace("{type}", "daily").replace("{id}", "a");
        methods.as_object().unwrap().keys().map(move |method| (method.to_uppercase(), path.clone()))
    });
    let others = PAGES.into_iter().chain(["/api/v1/openapi.json", "/events", "/none"]);
    routes.chain(others.map(|path| ("GET".into(), path.into()))).collect()
}

#[test]
fn every_route_wants_the_token_and_says_where_it_is() {
    let home = Home::new();
    home.put_day(TODAY, "- private\n");
    let site = home.site(&[]);
    let (files, cookie) = (home.files(), site.sign_in().1);
    let truncated = &site.bearer[..site.bearer.len() - 1];
    for (method, path) in every_route(&site) {
        for header in
            [("accept", "*/*"), ("authorization", truncated), ("authorization", "Bearer"), ("cookie", &cookie)]
        {
            let reply = site.send(&method, &path, &[header], "");
            assert_eq!(reply.headers["www-authenticate"], "Bearer");
            let text = reply.text(401);
            has(&text.replace(r"\\", "/").replace('\\', "/"), &["scratchpad serve", "daily-scratchpad/web-token"]);
            lacks(&text, &["private", &site.bearer[7..]]);
        }
    }
    site.send("GET", "/?token=", &[], "").text(401);
    assert!(home.files() == files);
}

#[test]
fn the_link_signs_in_and_leaves_the_address_bar() {
    let mut home = Home::new();
    home.set_variable("DAILY_SCRATCHPAD_TOKEN", "a+b&c;d=%");
    let site = home.site(&[]);
    let reply = site.send("GET", &site.link[site.origin.len()..], &[], "");
    let page = reply.headers["location"].to_str().unwrap();
    assert_eq!((reply.status, page), (303, &*format!("{}/", site.sign_in().0)));
    let (cookie, attributes) = reply.headers["set-cookie"].to_str().unwrap().split_once(';').unwrap();
    has(attributes, &["HttpOnly", "SameSite=Lax"]);
    site.send("GET", page, &[("cookie", &format!("other=1; {cookie}"))], "").text(200);
    site.send("GET", DAILY, &[("authorization", "bearer a+b&c;d=%")], "").json(200);
    has(&site.send("GET", DAILY, &[], "").error(401), &["the variable DAILY_SCRATCHPAD_TOKEN"]);
    assert!(!home.path().join(crate::harness::STATE).join(TOKEN_FILE).exists());

    home.set_variable("DAILY_SCRATCHPAD_TOKEN", "é");
    has(&home.cli(&["serve", "--port", "0"]).stderr, &["only ASCII"]);
}

#[test]
fn signing_in_leads_to_the_page_that_was_asked_for_and_never_elsewhere() {
    let home = Home::new();
    let site = home.site(&[]);
    let get = |path: &str| site.send("GET", &format!("{path}token={}", &site.bearer[7..]), &[], "");
    let (root, _) = site.sign_in();
    assert_eq!(get("/search?q=a%26b&").headers["location"], format!("{root}/search?q=a%26b"));
    assert_eq!(get("/~outdated/week?").headers["location"], format!("{root}/week"));
    assert_eq!(get("//notes.test/?").headers["location"], format!("{root}/notes.test/"));
    get(&format!("{DAILY}?")).error(401);
}

#[test]
fn the_cookie_and_its_path_let_nobody_in_alone_and_are_not_the_token() {
    let home = Home::new();
    let site = home.site(&[]);
    let (root, cookie) = site.sign_in();
    let reply = site.send("GET", &site.link[site.origin.len()..], &[], "");
    let cookies = Vec::from_iter(reply.headers.get_all("set-cookie").iter().map(|it| it.to_str().unwrap())).join("\n");
    let port = site.origin.rsplit(':').next().unwrap();
    has(&cookies, &[&format!("; Path={root};"), &format!("scratchpad-{port}=; Path=/; Max-Age=0")]);
    lacks(&cookies, &[&site.bearer[7..]]);

    site.send("GET", &format!("{root}{DAILY}"), &[("cookie", &cookie)], "").json(200);
    site.send("GET", &format!("{root}{DAILY}"), &[], "").json(401);
    site.send("GET", &format!("/~other{DAILY}"), &[("cookie", &cookie)], "").json(401);
    lacks(&site.send("GET", "/", &[("cookie", &cookie)], "").text(401), &[&root]);
    for secret in [&root[2..], cookie.split_once('=').unwrap().1] {
        site.send("GET", DAILY, &[("authorization", &format!("Bearer {secret}"))], "").json(401);
        site.send("GET", &format!("/?token={secret}"), &[], "").text(401);
    }
    // Only a root that the request itself names is given back.
    let link = site.send("GET", "/week?a=b", &[("referer", &format!("{}/~guess/", site.origin))], "");
    assert_eq!((link.status, link.headers["location"].to_str().unwrap()), (307, "/~guess/week?a=b"));
}

#[test]
fn each_machine_makes_its_own_token_once() {
    let mut home = Home::new();
    home.set_variable("DAILY_SCRATCHPAD_TOKEN", "");
    let bearer = home.site(&[]).bearer.clone();
    assert_eq!(bearer.len(), "Bearer ".len() + 32);
    assert_eq!(home.site(&[]).bearer, bearer);
    assert_ne!(Home::new().site(&[]).bearer, bearer);
    #[cfg(target_os = "linux")]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(
            &home.path().join(crate::harness::STATE).join(TOKEN_FILE).metadata().unwrap()
        ) & 0o777,
        0o600
    );
}

#[test]
fn another_site_is_refused_with_or_without_a_token() {
    let home = Home::new();
    for site in [home.site(&[]), home.site(&["--no-auth"])] {
        let foreign = [
            ("host", "notes.test"),
            ("host", "127.0.0.1.notes.test"),
            ("host", "notes.test@localhost"),
            ("origin", "http://notes.test"),
            ("origin", "http://127.0.0.1:1"),
            ("origin", "null"),
            ("sec-fetch-site", "cross-site"),
            ("sec-fetch-site", "same-site"),
        ];
        for (method, path) in every_route(&site) {
            for header in foreign {
                site.send(&method, &path, &[("authorization", &site.bearer), header], "").text(403);
            }
        }
        for ours in [
            [("host", "localhost:8080"), ("origin", "http://localhost:8080")],
            [("sec-fetch-site", "cross-site"), ("sec-fetch-dest", "document")],
        ] {
            site.send("GET", "/", &[&ours[..], &[("authorization", &site.bearer)]].concat(), "").text(200);
        }
    }
    assert!(!home.pad().exists());
}

#[test]
fn no_auth_asks_for_nothing() {
    let home = Home::new();
    let site = home.site(&["--no-auth"]);
    assert_eq!(site.link, format!("{}/", site.origin));
    site.send("GET", DAILY, &[], "").json(200);
    assert_eq!(home.files(), []);
}

#[test]
fn no_get_changes_a_file_and_every_reply_has_the_policy() {
    let home = Home::new();
    home.put_day("2026-05-03", "- [ ] a\n- [PATTERN] b\n");
    home.ok(&["facts", "add", "about", "c"]);
    home.put("scratchpad/memory/facts.md", "- typed by hand\n");
    home.put("scratchpad/memory/weeks/2026-W19.md", "broken\n");
    let site = home.site(&[]);
    let files = || Vec::from_iter(home.files().into_iter().filter(|(path, _)| !crate::harness::is_cached(path)));
    let before = files();
    let mut routes = every_route(&site);
    // Its reply has no end.
    routes.retain(|(_, path)| path != "/events");
    for (_, path) in routes.iter().chain([&(String::new(), "/assets/page.css".into())]) {
        let reply = site.get(path);
        let policy = reply.headers["content-security-policy"].to_str().unwrap();
        has(policy, &["default-src 'none'", "script-src 'self';", "img-src 'self';", "frame-ancestors 'none'"]);
        lacks(policy, &["unsafe"]);
        let is_post_only = path.starts_with("/api") && !routes.contains(&("GET".into(), path.clone()));
        assert_eq!(reply.status == 405, is_post_only, "{path}");
        assert!(reply.status < 500, "{reply:?}");
    }
    assert!(files() == before);
    has(&site.get("/api/v1/none").error(404), &["openapi.json"]);
}

#[test]
fn bodies_are_capped_whether_or_not_they_say_their_length() {
    let home = Home::new();
    let site = home.site(&["--no-auth"]);
    let over = (2 << 20) + 1;
    for rest in [
        format!("content-length: {over}\r\n\r\n"),
        format!("transfer-encoding: chunked\r\n\r\n{over:x}\r\n{}", " ".repeat(over)),
    ] {
        let mut stream = TcpStream::connect(site.origin.trim_start_matches("http://")).unwrap();
        stream.write_all(format!("POST /api/v1/facts HTTP/1.1\r\nhost: localhost\r\n{rest}").as_bytes()).unwrap();
        let mut status = [0; 12];
        stream.read_exact(&mut status).unwrap();
        assert_eq!(&status, b"HTTP/1.1 413");
    }
    has(&site.send("POST", "/api/v1/facts", &[], &" ".repeat(8 * over)).error(413), &["2 MiB"]);
    has(&site.send("POST", "/api/v1/facts", &[], "{").error(400), &["bad JSON body"]);
    has(&site.post("/facts", &json!({"section": "about"})).error(400), &["missing field `text`"]);
}

#[test]
fn it_listens_on_loopback_alone_and_names_a_taken_port() {
    let home = Home::new();
    let site = home.site(&[]);
    let port = site.origin.strip_prefix("http://127.0.0.1:").unwrap();
    let second = home.cli(&["serve", "--port", port]);
    assert_eq!(second.code, Some(1));
    has(&second.stderr, &[port, "--port"]);
    // A listener on every address would leave no other free.
    #[cfg(target_os = "linux")]
    std::net::TcpListener::bind(format!("127.0.0.2:{port}")).unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_is_opened_with_a_link_that_works_once() {
    let installed = crate::stand_in::Installed::without_hosts();
    installed.add_host("xdg-open", "#!/bin/sh\necho \"$1\" >\"$HOME/opened\"\n");
    let home = &installed.home;
    let site = home.site(&["--open"]);
    let opened = || std::fs::read_to_string(home.path().join("opened")).unwrap_or_default();
    crate::rollup_mock::wait_until(|| opened().ends_with('\n'));
    let link = opened();
    lacks(&link, &[&site.bearer[7..]]);
    let path = link.trim().strip_prefix(&site.origin).unwrap();
    assert_eq!([(); 2].map(|()| site.send("GET", path, &[], "").status), [303, 401]);
}
