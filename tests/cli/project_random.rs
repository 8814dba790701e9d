//! A private repository and an unrelated one of its name, cloned, forked, moved and given new remotes at random.

use fastrand::Rng;

use crate::harness::{Folder, Home, has, lacks};

const STEPS: usize = 12;

struct Checkout<'a> {
    folder: Folder<'a>,
    is_private: bool,
    /// Its origin, if that is a URL.
    url: Option<String>,
    /// For a worktree, the position of its main checkout.
    main: Option<usize>,
    words: Vec<String>,
}

struct World<'a> {
    home: &'a Home,
    random: Rng,
    checkouts: Vec<Checkout<'a>>,
    /// For the names of new folders, owners and words.
    count: usize,
}

impl<'a> World<'a> {
    fn new(home: &'a Home, seed: u64) -> Self {
        let mut world = Self { home, random: Rng::with_seed(seed), checkouts: Vec::new(), count: 0 };
        let is_private_first = world.random.bool();
        for is_private in [is_private_first, !is_private_first] {
            let url = world.random.bool().then(|| world.new_url());
            let folder = home.project(&world.new_folder(), url.as_deref().unwrap_or_default());
            world.checkouts.push(Checkout { folder, is_private, url, main: None, words: Vec::new() });
            world.write(world.checkouts.len() - 1);
        }
        world.checkouts[usize::from(!is_private_first)].folder.ok(&["project", "private"]);
        world
    }

    fn next(&mut self) -> usize {
        self.count += 1;
        self.count
    }

    fn new_folder(&mut self) -> String {
        format!("at{}/{}", self.next(), self.random.choice(["api", "api", "other"]).unwrap())
    }

    fn new_url(&mut self) -> String {
        format!("https://example.com/owner{}/backend/api", self.next())
    }

    fn step(&mut self) {
        let chosen = self.random.usize(..self.checkouts.len());
        let main = self.checkouts[chosen].main.unwrap_or(chosen);
        let (name, new_url, kind) = (self.new_folder(), self.new_url(), self.random.usize(..6));
        let (home, source) = (self.home, &self.checkouts[chosen]);
        let (folder, url, main) = match (kind, self.checkouts[main].url.clone()) {
            (0, _) => (home.worktree(&source.folder, &name), None, Some(main)),
            (1, Some(url)) => {
                let over_ssh = url.replace("https://example.com/", "git@example.com:") + ".git";
                (home.downloaded(&source.folder, &name, &over_ssh), Some(url), None)
            }
            (2, Some(url)) => {
                let fork = home.downloaded(&source.folder, &name, &new_url);
                fork.git(&["remote", "add", "upstream", &url]);
                (fork, Some(new_url), None)
            }
            (3, _) => return self.move_to(main, &name),
            (4, _) => return self.change_origin(main, new_url),
            _ => (home.cloned(&source.folder, &name), None, None),
        };
        let is_private = source.is_private;
        self.checkouts.push(Checkout { folder, is_private, url, main, words: Vec::new() });
        // A fork that no program of ours has met could have any clone. Every other kind may stay unseen for now.
        if kind == 2 || self.random.bool() {
            self.write(self.checkouts.len() - 1);
        }
    }

    fn move_to(&mut self, position: usize, name: &str) {
        let moved = self.home.moved(&self.checkouts[position].folder, name);
        moved.git(&["worktree", "repair"]);
        self.checkouts[position].folder = moved;
        if self.random.bool() {
            self.write(position);
        }
    }

    fn change_origin(&mut self, position: usize, url: String) {
        // Once its only remote is gone, nothing shows where a download came from.
        self.write(position);
        let checkout = &mut self.checkouts[position];
        checkout.folder.git(&["config", "remote.origin.url", &url]);
        checkout.url = Some(url);
        self.write(position);
    }

    /// Where the write is refused, it does as it is advised.
    fn write(&mut self, position: usize) {
        let number = self.next();
        let checkout = &mut self.checkouts[position];
        let word = format!("{}{number}x", if checkout.is_private { "secret" } else { "public" });
        let attempt = checkout.folder.cli(&["add", &format!("- {word}")]);
        if attempt.code != Some(0) {
            assert!(checkout.is_private, "a stranger was refused: {attempt:?}");
            has(&attempt.stderr, &["`scratchpad project private`"]);
            checkout.folder.ok(&["project", "private"]);
            checkout.folder.ok(&["add", &format!("- {word}")]);
        }
        checkout.words.push(word);
    }

    fn check(&mut self) {
        (0..self.checkouts.len()).for_each(|position| self.write(position));
        let private = self.checkouts.iter().filter(|checkout| checkout.is_private);
        let secrets: Vec<&str> = private.flat_map(|checkout| &checkout.words).map(String::as_str).collect();
        for checkout in &self.checkouts {
            // The day's block has the lines of all its worktrees.
            let block = checkout.folder.block() + &checkout.folder.ok(&["context", "today"]);
            if checkout.is_private {
                has(&block, &secrets);
                lacks(&block, &["public"]);
            } else {
                has(&block, &checkout.words.iter().map(String::as_str).collect::<Vec<_>>());
                lacks(&block, &["secret"]);
            }
        }
        assert!(self.home.files_with("secret").iter().all(|file| !file.starts_with("scratchpad")));
    }
}

/// `PROJECT_SEEDS=200` tries more.
#[test]
fn no_private_word_reaches_the_shared_pad_or_the_stranger_and_no_project_loses_its_notes() {
    for seed in 0..std::env::var("PROJECT_SEEDS").map_or(12, |seeds| seeds.parse().unwrap()) {
        println!("seed {seed}");
        let home = Home::new();
        let mut world = World::new(&home, seed);
        (0..STEPS).for_each(|_| world.step());
        world.check();
    }
}
