//! A toolbox as rmcp wants it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations, object,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use scratchpad_core::agent::tools::Arguments;

use scratchpad_app::tools::Definition;

type Call = Box<dyn FnMut(&str, Arguments) -> anyhow::Result<String> + Send>;

pub struct Server {
    tools: Vec<Tool>,
    instructions: Option<&'static str>,
    call: Mutex<Call>,
}

impl Server {
    pub fn new(definitions: Vec<Definition>, instructions: Option<&'static str>, call: Call) -> Self {
        Self { tools: definitions.into_iter().map(tool).collect(), instructions, call: Mutex::new(call) }
    }

    fn answer(&self, name: &str, arguments: Arguments) -> CallToolResult {
        let mut call = self.call.lock().unwrap_or_else(PoisonError::into_inner);
        // rmcp sends no reply at all for a tool that panics.
        let message = match catch_unwind(AssertUnwindSafe(|| call(name, arguments))) {
            Ok(Ok(text)) => return CallToolResult::success(vec![ContentBlock::text(text)]),
            Ok(Err(error)) => format!("{error:#}"),
            Err(_) => "daily-scratchpad hit an internal error; read the day to see whether a write went through".into(),
        };
        CallToolResult::error(vec![ContentBlock::text(message)])
    }
}

fn tool(definition: Definition) -> Tool {
    // Nothing a write displaces is lost, and Codex asks before each call of a tool that may destroy.
    let annotations = ToolAnnotations::new().read_only(definition.is_read_only).destructive(false).open_world(false);
    Tool::new(definition.name, definition.description, object(definition.input_schema)).with_annotations(annotations)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let mut info = ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("daily-scratchpad", env!("CARGO_PKG_VERSION")));
        info.instructions = self.instructions.map(Into::into);
        info
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        Ok(self.answer(&request.name, request.arguments.unwrap_or_default()).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_an_error_result_and_the_next_call_works() {
        let call = Box::new(|name: &str, _| if name == "fine" { Ok("done".to_owned()) } else { panic!("bug") });
        let server = Server::new(Vec::new(), None, call);
        assert_eq!(server.answer("broken", Arguments::new()).is_error, Some(true));
        assert_eq!(server.answer("fine", Arguments::new()), CallToolResult::success(vec![ContentBlock::text("done")]));
    }
}
