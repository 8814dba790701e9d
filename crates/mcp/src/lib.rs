//! The stdio MCP server. It translates calls, and outlives whatever goes wrong in one.

mod server;
mod surrogates;
mod toolbox;

use std::process::ExitCode;

use anyhow::Result;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use scratchpad_core::Host;

use self::server::Server;

pub fn main() -> ExitCode {
    let (error, code) = match Host::from_arguments(std::env::args_os()).map(serve) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(failure)) => (failure, 1),
        Err(wrong_call) => (wrong_call, 2),
    };
    eprintln!("daily-scratchpad-mcp: {error:#}");
    ExitCode::from(code)
}

fn serve(host: Option<Host>) -> Result<()> {
    let server = Server::new(toolbox::open(host));
    // One thread and synchronous bodies keep pipelined calls in order.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let outcome = runtime.block_on(async {
        let (stdin, stdout) = rmcp::transport::stdio();
        match server.serve((surrogates::without_lone_surrogates(stdin), stdout)).await {
            Ok(running) => Ok(running.waiting().await.map(drop)?),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    });
    // A pending read of stdin cannot be cancelled, and would hold up an ordinary shutdown.
    runtime.shutdown_background();
    outcome
}
