use anyhow::Result;
use scratchpad_web::{Server, Token};

use crate::invocation::Invocation;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, default_value_t = 33800)]
    port: u16,
    /// Open the page in the browser
    #[arg(long)]
    open: bool,
    /// Ask for no token: every user and program on this machine can then read and change the notes
    #[arg(long)]
    no_auth: bool,
}

pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    let pad = invocation.pad()?;
    let token = if args.no_auth { None } else { Some(Token::load(&invocation.environment)?) };
    let access = match &token {
        Some(token) => format!("This link signs in; scripts find the token in {}.", token.source),
        None => "There is no token: everyone on this machine can read and change the notes.".into(),
    };
    let server = Server::bind(args.port, token)?;
    output::message(&format!("Serving {} until Ctrl-C. {access}", pad.config.dir.display()));
    output::data(&server.link())?;
    if args.open
        && let Err(error) = open::that_detached(server.link_for_one_use()?)
    {
        output::warn(format!("cannot open a browser: {error}"));
    }
    server.run(&invocation.environment)
}
