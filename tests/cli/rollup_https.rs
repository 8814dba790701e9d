//! HTTPS on loopback, with a company's own certificate authority. On Linux, `SSL_CERT_FILE` names the system's store.

use std::net::TcpListener;
use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::harness::has;
use crate::rollup_mock::{Mock, Response, roll};

fn authority(name: &str) -> CertifiedIssuer<'static, KeyPair> {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.distinguished_name.push(DnType::CommonName, name);
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
}

#[test]
fn a_private_authority_is_trusted_once_the_system_trusts_it() {
    let (company, key) = (authority("company"), KeyPair::generate().unwrap());
    let certificate = CertificateParams::new(["127.0.0.1".into()]).unwrap().signed_by(&key, &company).unwrap();
    #[allow(deprecated, reason = "the provider that the client uses")]
    let tls = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let tls = tls.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let key = PrivatePkcs8KeyDer::from(key.serialize_der());
    let tls = Arc::new(tls.with_single_cert(vec![certificate.der().clone()], key.into()).unwrap());
    let mut mock = Mock::start_on(
        TcpListener::bind("127.0.0.1:0").unwrap(),
        move |stream| StreamOwned::new(ServerConnection::new(tls.clone()).unwrap(), stream),
        |request, _| Response::good(request),
    );
    mock.url = mock.url.replace("http:", "https:");
    let mut home = mock.home("");
    let store = home.path().join("store.pem");
    home.set_variable("SSL_CERT_FILE", store.to_str().unwrap());

    for others in [authority("another").pem(), String::new()] {
        home.put("store.pem", others);
        has(&home.cli(&["rollup"]).stderr, &["does not trust the certificate", "UnknownIssuer"]);
    }
    assert_eq!(mock.calls(), 0);
    home.put("store.pem", company.pem());
    assert_eq!((roll(&home, &[]).as_str(), mock.calls()), ("rolled_up: 05-03 rolled_up", 1));
}
