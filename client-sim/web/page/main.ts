document.body.textContent = "Kakomi";
