//! What there is to do in three made-up repositories, and what agents write about it.

pub const REPOSITORIES: [&str; 3] = ["shop", "api", "infra"];

/// For each repository, in rotation: a subject, its file, and what gets decided.
const SUBJECTS: [[(&str, &str, &str); 4]; 3] = [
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
];

/// One issue in one repository.
pub struct Job {
    pub repository: &'static str,
    pub issue: String,
    subject: &'static str,
    file: &'static str,
    decision: &'static str,
}

/// A job in each repository, for that day of the month.
pub fn jobs(day: u32) -> [Job; 3] {
    std::array::from_fn(|index| {
        let (subject, file, decision) = SUBJECTS[index][day as usize % 4];
        let repository = REPOSITORIES[index];
        Job { repository, issue: format!("{repository}#{}", 100 * (index as u32 + 1) + day), subject, file, decision }
    })
}

impl Job {
    pub fn task(&self, tick: char) -> String {
        format!("- [{tick}] {} ({})", self.subject, self.issue)
    }

    pub fn progress(&self) -> [String; 3] {
        let Self { issue, file, decision, .. } = self;
        [
            format!("- {issue}: reproduced, the cause is in {file}"),
            format!("- Decided: {decision} ({issue})"),
            format!("- {issue}: fix pushed for review"),
        ]
    }
}
