//! A repository's remotes, each in the one form that all its URLs share.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use gix_config::file::{Metadata, includes, init};
use gix_config::{File, Source};
use gix_url::Scheme;

use crate::config::Config;
use crate::files::real_path::real_path;

const AZURE: &str = "dev.azure.com";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remote {
    Network(Address),
    /// The real path of a repository on this machine.
    Folder(PathBuf),
}

/// A URL without its scheme, user, password and port.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub host: String,
    /// Such as `acme`, `backend`, `api`. There is at least one.
    pub path: Vec<String>,
}

pub(super) struct Remotes {
    pub origin: Option<Remote>,
    pub origin_name: Option<String>,
    pub has_named_origin: bool,
    pub others: Vec<Remote>,
}

impl Remotes {
    /// A relative path in a remote counts from `main`.
    pub fn read(config: &Config, common_dir: &Path, main: &Path) -> Result<Self> {
        let settings = read_settings(config, common_dir)?;
        let rewrites = url_rewrites(&settings);
        let mut named: Vec<(String, Remote)> = Vec::new();
        for section in settings.sections_by_name("remote").into_iter().flatten() {
            let name = section.header().subsection_name().unwrap_or_default().to_string();
            for url in section.values("url") {
                let remote = Remote::parse(&rewritten(&url.to_string(), &rewrites), main);
                named.extend(remote.map(|remote| (name.clone(), remote)));
            }
        }
        let named_origin = named.iter().position(|(name, _)| name == "origin");
        // An upstream is someone else's, even if it is the only remote.
        let only_remote = matches!(named.as_slice(), [(name, _)] if name != "upstream").then_some(0);
        let (origin_name, origin) = named_origin.or(only_remote).map(|position| named.remove(position)).unzip();
        let others = named.into_iter().map(|(_, remote)| remote).collect();
        Ok(Self { origin, origin_name, has_named_origin: named_origin.is_some(), others })
    }
}

/// The repository's config after the system's and the user's, with the files that they include.
fn read_settings(config: &Config, common_dir: &Path) -> Result<File> {
    let mut variable = |name: &str| config.environment().variable(name).map(ToOwned::to_owned);
    // On Windows, finding the system's file would start git.
    let sources = [Source::System, Source::Git, Source::User].into_iter().skip(usize::from(cfg!(windows)));
    let mut files: Vec<Metadata> =
        sources.filter_map(|source| Some(Metadata::from(source).at(source.storage_location(&mut variable)?))).collect();
    files.push(Metadata::from(Source::Local).at(common_dir.join("config")));
    // Opening a FIFO would wait for ever.
    files.retain(|file| file.path.as_ref().is_some_and(|path| path.is_file()));

    let paths = gix_config::path::interpolate::Context { home_dir: Some(&config.home), ..Default::default() };
    let conditions = includes::conditional::Context { git_dir: Some(common_dir), branch_name: None };
    let options = init::Options { includes: includes::Options::follow(paths, conditions), ..Default::default() };
    // The parser's own message quotes the line, which may hold a password.
    let settings =
        File::from_paths_metadata(files, options).map_err(|_| anyhow!("its config, or git's own, is damaged"));
    Ok(settings?.unwrap_or_default())
}

/// Each `url.BASE.insteadOf`, as the start of a URL and what takes its place.
fn url_rewrites(settings: &File) -> Vec<(String, String)> {
    let mut rewrites = Vec::new();
    for section in settings.sections_by_name("url").into_iter().flatten() {
        let base = section.header().subsection_name().unwrap_or_default().to_string();
        rewrites.extend(section.values("insteadOf").iter().map(|start| (start.to_string(), base.clone())));
    }
    rewrites
}

fn rewritten(url: &str, rewrites: &[(String, String)]) -> String {
    // A URL that names a real host is the same on every machine. Its rewriting, to a mirror or an ssh alias, is not.
    if matches!(Remote::parse(url, Path::new("")), Some(Remote::Network(address)) if address.host.contains('.')) {
        return url.to_owned();
    }
    let matching = rewrites.iter().filter(|(start, _)| url.starts_with(start));
    match matching.max_by_key(|(start, _)| start.len()) {
        Some((start, base)) => format!("{base}{}", &url[start.len()..]),
        None => url.to_owned(),
    }
}

impl Remote {
    /// `None` if it names no repository.
    pub fn parse(url: &str, from: &Path) -> Option<Self> {
        // `gcrypt::https://…` names a helper program before the URL.
        let url = match url.split_once("::") {
            Some((helper, rest)) if helper.chars().all(char::is_alphanumeric) => rest,
            _ => url,
        };
        let url = gix_url::parse(url).ok()?;
        if url.scheme == Scheme::File {
            let folder = real_path(&from.join(url.path.to_string()));
            return Some(Self::Folder(gix_discover::path::without_dot_git_dir(folder)));
        }
        Address::new(url.host()?, &url.path_query_fragment().path.to_string()).map(Self::Network)
    }
}

impl Address {
    fn new(host: &str, path: &str) -> Option<Self> {
        let host = host.to_lowercase();
        let host =
            ["www.", "ssh.", "altssh.", "vs-ssh."].iter().find_map(|way| host.strip_prefix(way)).unwrap_or(&host);
        // A password with a slash in it runs on into the path, up to its `@`.
        let path = path.rsplit('@').next()?;
        // Azure DevOps escapes a space in its ssh form too, where git does not decode it.
        let path = path.replace("%20", " ");
        let path = path.trim_end_matches('/').trim_end_matches(".git");
        let mut path: Vec<&str> = path.split('/').filter(|part| !["", ".", "~"].contains(part)).collect();
        let mut host = host;
        if let Some(organisation) = host.strip_suffix("visualstudio.com") {
            path.retain(|part| *part != "DefaultCollection");
            path.splice(..0, organisation.strip_suffix('.'));
            host = AZURE;
        }
        let path = match (host, path.as_slice()) {
            (AZURE, ["v3", rest @ ..]) => rest.to_vec(),
            (AZURE, [organisation, "_git", name]) => vec![*organisation, name, name],
            (_, [owners @ .., "_git", name]) => [owners, &[name]].concat(),
            // Bitbucket's own servers put this before the path over https, and not over ssh.
            (_, ["scm", owner, name]) => vec![*owner, name],
            _ => path,
        };
        if path.is_empty() {
            return None;
        }
        Some(Self { host: host.to_owned(), path: path.into_iter().map(Into::into).collect() })
    }

    /// The same for every URL of one repository: `example.com/acme/api`.
    pub fn key(&self) -> String {
        format!("{}/{}", self.host, self.path.join("/")).to_lowercase()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(url: &str) -> String {
        match Remote::parse(url, Path::new("/")) {
            Some(Remote::Network(address)) => address.key(),
            other => panic!("{url}: {other:?}"),
        }
    }

    #[test]
    fn every_url_of_a_repository_has_one_key_without_credentials() {
        let cases: [(&str, &[&str]); 5] = [
            (
                "example.com/acme/backend/api",
                &[
                    "https://me:hunter2@Example.com/Acme/backend/api.git/",
                    "https://example.com/acme/backend/api?private_token=hunter2",
                    "git@example.com:acme/backend/api.git",
                    "ssh://git@ssh.example.com:443/acme/backend/api",
                    "gcrypt::https://me:hunter2@example.com/acme/backend/api",
                ],
            ),
            ("example.com/api", &["https://example.com/api", "ssh://me@example.com:29418/api", "example.com:~/api"]),
            (
                "dev.azure.com/acme/my plan/api",
                &[
                    "https://acme@dev.azure.com/acme/My%20Plan/_git/api",
                    "git@ssh.dev.azure.com:v3/acme/My%20Plan/api",
                    "https://acme.visualstudio.com/DefaultCollection/My%20Plan/_git/api",
                    "acme@vs-ssh.visualstudio.com:v3/acme/My%20Plan/api",
                ],
            ),
            (
                "dev.azure.com/acme/api/api",
                &["https://dev.azure.com/acme/_git/api", "ssh.dev.azure.com:v3/acme/api/api"],
            ),
            ("example.com/pay/api", &["https://example.com/scm/pay/api.git", "ssh://git@example.com:7999/pay/api.git"]),
        ];
        for (expected, urls) in cases {
            urls.iter().for_each(|url| assert_eq!(key(url), expected, "{url}"));
        }
    }
}
