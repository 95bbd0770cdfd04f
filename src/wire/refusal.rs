//! Our own errors, in the shape in which the client expects its provider's.

use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Request, Response, StatusCode};
use serde_json::json;

pub struct Refusal {
    status: StatusCode,
    /// It never quotes the request.
    cause: String,
}

#[derive(Clone, Copy)]
pub enum Api {
    Anthropic,
    Google,
    OpenAi,
}

impl Api {
    pub fn of<Body>(request: &Request<Body>) -> Self {
        let path = request.uri().path();
        if request.headers().contains_key("anthropic-version") || path.contains("/v1/messages") {
            Self::Anthropic
        } else if path.contains(':') || request.headers().contains_key("x-goog-api-key") {
            Self::Google
        } else {
            Self::OpenAi
        }
    }
}

impl Refusal {
    pub fn new(status: StatusCode, cause: impl Into<String>) -> Self {
        Self { status, cause: cause.into() }
    }

    pub fn unreadable(fault: impl std::fmt::Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, format!("the request wasn't sent, because its body {fault}"))
    }

    pub fn response(self, api: Api) -> Response<String> {
        let message = format!("cc-redact: {}", self.cause);
        let (kind, google_kind) = match self.status {
            StatusCode::FORBIDDEN => ("permission_error", "PERMISSION_DENIED"),
            StatusCode::PAYLOAD_TOO_LARGE => ("request_too_large", "INVALID_ARGUMENT"),
            status if status.is_server_error() => ("api_error", "UNAVAILABLE"),
            _ => ("invalid_request_error", "INVALID_ARGUMENT"),
        };
        let error = match api {
            Api::Anthropic => json!({"type": "error", "error": {"type": kind, "message": message}}),
            Api::Google => {
                json!({"error": {"code": self.status.as_u16(), "message": message, "status": google_kind}})
            }
            Api::OpenAi => json!({"error": {"type": kind, "message": message, "param": null, "code": null}}),
        };
        let mut response = Response::new(error.to_string());
        *response.status_mut() = self.status;
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        response
    }
}
