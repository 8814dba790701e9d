//! What there is to do in five made-up repositories, and what agents write about it.

pub const REPOSITORIES: [&str; 5] = ["shop", "api", "infra", "handbook", "acme"];

/// For each repository, in rotation: a subject, its file, and what gets decided.
const SUBJECTS: [[(&str, &str, &str); 4]; 5] = [
    [
        ("cart rounding", "src/cart/total.rs", "round once, at checkout"),
        ("coupon stacking", "src/cart/coupon.rs", "one coupon per order"),
        ("search filters", "web/filters.ts", "filters live in the address"),
        ("receipt emails", "src/mail/receipt.rs", "send plain text too"),
    ],
    [
        ("token refresh", "src/auth/refresh.rs", "refresh a minute early"),
        ("rate limits", "src/limits.rs", "count per key, not per address"),
        ("CSV importer", "src/import/csv.rs", "refuse a file with mixed encodings"),
        ("webhook retries", "src/hooks/retry.rs", "give up after a day"),
    ],
    [
        ("backup restore", "ops/restore.sh", "rehearse it every month"),
        ("disk alerts", "alerts/disk.yml", "page at 90%, not before"),
        ("staging database", "terraform/db.tf", "rebuild it every night"),
        ("certificate renewal", "ops/certs.sh", "renew 30 days ahead"),
    ],
    [
        ("on-call chapter", "src/on-call.md", "one page per alarm"),
        ("broken links", "ci/links.sh", "check them every week"),
        ("search box", "theme/search.js", "index the headings only"),
        ("print layout", "theme/print.css", "hide the sidebar"),
    ],
    [
        ("payroll export", "src/payroll.rs", "export on the 25th"),
        ("audit trail", "src/audit.rs", "keep it for ten years"),
        ("single sign-on", "src/sso.rs", "no local passwords"),
        ("holiday balance", "src/leave.rs", "count in hours"),
    ],
];

/// One issue in one repository.
pub struct Job {
    pub repository: &'static str,
    pub issue: String,
    subject: &'static str,
    file: &'static str,
    decision: &'static str,
}

/// A job in each of the first three repositories, for that day of the month.
pub fn jobs(day: u32) -> [Job; 3] {
    std::array::from_fn(|index| job(index, day))
}

pub fn job(index: usize, number: u32) -> Job {
    let (subject, file, decision) = SUBJECTS[index][number as usize % 4];
    let repository = REPOSITORIES[index];
    Job { repository, issue: format!("{repository}#{}", 100 * (index as u32 + 1) + number), subject, file, decision }
}

impl Job {
    pub fn task(&self, tick: char) -> String {
        format!("- [{tick}] {} ({})", self.subject, self.issue)
    }

    pub fn finding(&self) -> String {
        format!("- {}: reproduced, the cause is in {}", self.issue, self.file)
    }

    pub fn decided(&self) -> String {
        format!("- Decided: {} ({})", self.decision, self.issue)
    }

    pub fn next_step(&self) -> String {
        format!("- Next: push the fix for {}", self.issue)
    }

    pub fn progress(&self) -> [String; 3] {
        [self.finding(), self.decided(), format!("- {}: fix pushed for review", self.issue)]
    }
}
